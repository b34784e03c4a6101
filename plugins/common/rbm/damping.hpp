#pragma once

#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/samples.hpp>

namespace ebmlab::rbm {

/// Shortens steps along the strongest principal components of the data, and along the patterns of
/// hidden units that follow them. A small step there shifts much weight between clusters, which
/// would hold all other directions to a crawl. It is a natural gradient of low rank.
class Damping {
public:
    /// Changes nothing.
    Damping() = default;
    /// With `power` 1, those components are learnt equally fast. A visible unit is `scale` times a
    /// spin, plus a constant.
    Damping(const Samples& spins, double power, double scale);

    /// Damps a centred gradient. Both vectors hold the weights' entries, then the visible units'
    /// and the hidden units'. `data` are the data's statistics under `energy`.
    void apply(arma::vec& gradient, const arma::vec& data, const BipartiteEnergy& energy) const;
    /// False if apply() does nothing.
    [[nodiscard]] bool is_active() const { return !cuts_.empty(); }

private:
    /// To move a cluster without changing its weight, weights and biases must move together, along
    /// a valley that damping would take for ever to follow. So the few parameters that join the
    /// strongest components to their patterns also take a Newton step, which this returns.
    /// `patterns` has a column for each leading component.
    [[nodiscard]] arma::vec newton_step(const arma::vec& gradient, const arma::vec& data,
                                        arma::mat patterns, const BipartiteEnergy& energy) const;

    /// From the weakest to the strongest.
    arma::mat components_;
    /// The standard deviation of the visible units along each.
    std::vector<double> deviations_;
    /// The share of a step along each that is taken away.
    std::vector<double> cuts_;
    /// Some training rows, on which the curvature is measured.
    arma::mat rows_;
    /// The last few components, and the rows' centred visible units along them.
    arma::mat leading_;
    arma::mat scores_;
};

} // namespace ebmlab::rbm
