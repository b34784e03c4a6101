#pragma once

#include "sampling/sweeper.hpp"

#include <ebmlab/capabilities/likelihood.hpp>

#include <span>

namespace ebmlab::toolkit {

/// An energy, packed for chains that follow it as it is.
class Law {
public:
    Law(EnergyRef energy, const Context& context, Purpose purpose = Purpose::sweeping);

    void sweep(Tile& tile, std::size_t sweeps) const;
    /// Sets log p + log Z for each chain of the tile.
    void weigh(Tile& tile, double* log_weights) const { sweeper_->weigh(tile, log_weights); }
    /// Both, in that order, with a single sweep.
    void weigh_and_sweep(Tile& tile, double* log_weights) const;

private:
    std::unique_ptr<const Sweeper> sweeper_;
};

/// The standard deviation of `one - other`. For the log-weights of rows under two laws, it is the
/// distance between those laws: chains cross a distance of 1 with ease.
double spread_between(std::span<const double> one, std::span<const double> other);

/// Weighted chains that follow a changing law, and the change of its log Z.
class Population {
public:
    /// `count` is rounded up to whole blocks of chains.
    Population(std::size_t count, EnergyRef shape, const Random& random);

    [[nodiscard]] std::size_t count() const { return log_weights_.size(); }
    [[nodiscard]] Tiles& tiles() { return tiles_; }
    [[nodiscard]] arma::mat rows(const Context& context) const;
    /// Each chain's log p + log Z under the current law. Whoever changes a state updates it.
    [[nodiscard]] std::span<double> log_weights() { return log_weights_; }

    /// Sweeps under `law`, which becomes the current one. The importance weights stay as they are.
    void relax(const Law& law, std::size_t sweeps, Context& context);
    /// Reweighs the chains for `law`, and sweeps once under it. Returns its distance from the last.
    double step(const Law& law, Context& context);
    /// The same, given what each chain's log-weight gains. log_weights() are stale until relax().
    void step_by(std::span<const double> gains, const Law& law, Context& context);
    /// Adds `share` times each chain's log-weight under `law` to its sum.
    void add_log_weights(const Law& law, double share, std::span<double> sums, Context& context);
    /// Makes the importance weights equal, by copying and dropping chains.
    void resample();

    /// log Z of the current law less that of the first.
    [[nodiscard]] Estimate log_z_change() const;
    /// The effective number of first chains that the present ones descend from.
    [[nodiscard]] double families() const;

    /// For a population whose importance weights are equal. Its past is not kept.
    void save(Archive& archive) const;
    void restore(const Archive& archive);

private:
    void reweigh(std::span<const double> gains);

    Tiles tiles_;
    Random random_;
    std::vector<double> log_weights_;
    /// They sum to 1.
    std::vector<double> importances_;
    std::vector<std::size_t> founders_;
    double log_z_change_ = 0.0;
};

} // namespace ebmlab::toolkit
