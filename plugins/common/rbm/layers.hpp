#pragma once

#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/context.hpp>

namespace ebmlab::rbm {

inline constexpr const char* cascade_source =
    "Bachtis, Biroli, Decelle and Seoane, Cascade of phase transitions in the training of "
    "Energy-based models";

/// The law of one layer's units, which are independent given the fields from the other layer.
class Layer {
public:
    static Layer visible(const BipartiteEnergy& energy);
    static Layer hidden(const BipartiteEnergy& energy);

    /// For each row of fields, the logarithm of what summing the layer out leaves.
    [[nodiscard]] arma::vec log_sums(const arma::mat& fields) const;
    [[nodiscard]] arma::mat means(const arma::mat& fields) const;
    [[nodiscard]] arma::mat draw(const arma::mat& fields, Random& random) const;
    /// The variances of units with these means.
    [[nodiscard]] arma::vec variances(const arma::vec& means) const;

    // The rest is for two-valued units. Spins are -1/+1, or means on that scale.

    /// A unit is offset() + scale() * spin.
    [[nodiscard]] double scale() const { return law_ == Law::spin ? 1.0 : 0.5; }
    [[nodiscard]] double offset() const { return 1.0 - scale(); }
    [[nodiscard]] arma::mat from_spins(const arma::mat& spins) const;
    /// The fields that give these mean spins, which lie strictly between -1 and 1.
    [[nodiscard]] arma::vec fields_for(const arma::vec& mean_spins) const;
    [[nodiscard]] arma::mat draw_spins(const arma::mat& fields, Random& random) const;

private:
    enum class Law : std::uint8_t { binary, spin, gaussian };
    Layer(Law law, double variance) : law_(law), variance_(variance) {}

    Law law_;
    double variance_;
};

/// The fields on the hidden units, for each row of spins.
arma::mat hidden_fields(const BipartiteEnergy& energy, const arma::mat& spins);

/// The fields on the visible units, for each row of hidden values.
arma::mat visible_fields(const BipartiteEnergy& energy, const arma::mat& hidden);

/// The mean over rows of spins of log p + log Z.
double mean_log_weight(const BipartiteEnergy& energy, const arma::mat& spins, Context& context);

/// The mean of each spin, whether or not the source declares it to be zero. Computed once.
const arma::vec& mean_spins(const Samples& samples);

/// The same after adding one row of each value, so that no unit is certain.
arma::vec smoothed_mean_spins(const Samples& samples);

/// At most `limit` rows, evenly spaced.
arma::mat spaced_rows(const arma::mat& rows, std::size_t limit);

} // namespace ebmlab::rbm
