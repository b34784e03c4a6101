#pragma once

#include "sampling/tiles.hpp"

#include <ebmlab/toolkit/energy.hpp>

namespace ebmlab::toolkit {

using TileFields = std::array<Line, tile_size>;

/// An energy, packed for the kernels and recoded for visible units x of 0/1.
///
/// Its log-weight is split as base'x + U + a constant. A chain at inverse temperature beta follows
/// offsets'x + beta U, so with the base as offsets, beta leads from independent units to the
/// energy. Null offsets stand for none, with every chain at beta = 1, which is the fastest case.
class Sweeper {
public:
    Sweeper() = default;
    Sweeper(const Sweeper&) = delete;
    Sweeper& operator=(const Sweeper&) = delete;
    virtual ~Sweeper() = default;

    /// With `measure`, which needs a sweep if there are hidden units, also sets the tile's energies
    /// to U.
    virtual void sweep(Tile& tile, const Line* offsets, std::size_t sweeps, bool measure) const = 0;
    /// Sets each chain's log-weight less base'x, with the constant, and with hidden units summed
    /// out. The states stay as they are.
    virtual void weigh(Tile& tile, double* log_weights) const = 0;
    /// weigh(), then one sweep.
    virtual void weigh_and_sweep(Tile& tile, const Line* offsets, double* log_weights) const {
        weigh(tile, log_weights);
        sweep(tile, offsets, 1, false);
    }
};

/// A sweeper that only weighs is quicker to make.
enum class Purpose : std::uint8_t { sweeping, weighing };

/// `base` holds log-odds. Packs on the context's threads, unless it is null.
std::unique_ptr<const Sweeper> make_sweeper(EnergyRef energy, const arma::vec& base,
                                            const Context* context,
                                            Purpose purpose = Purpose::sweeping);

std::unique_ptr<const Sweeper> make_spin_sweeper(const PairwiseEnergy& energy,
                                                 const arma::vec& base, const Context* context,
                                                 Purpose purpose);
std::unique_ptr<const Sweeper> make_layer_sweeper(const BipartiteEnergy& energy,
                                                  const arma::vec& base, const Context* context,
                                                  Purpose purpose);

/// It knows neither offsets nor temperatures.
std::unique_ptr<const Sweeper> make_potts_sweeper(const PottsEnergy& energy,
                                                  const Context* context);

/// The kernels would turn a NaN, or a field past the range of float32, into arbitrary states.
void require_in_range(const double* values, std::size_t count);

/// to_lines() after that check.
std::vector<Line> checked_lines(const arma::vec& values);

/// The change of a visible unit from off to on, in the energy's own coding: 1 or 2.
double visible_step(EnergyRef energy);

/// The log-odds of independent units with these means on the -1/+1 scale or, if `means` is empty,
/// with the energy's own fields or visible biases.
arma::vec base_log_odds(EnergyRef energy, const arma::vec& means);

/// The hidden units' fields when all visible units are off.
arma::vec resting_hidden_fields(const BipartiteEnergy& energy, std::size_t first,
                                std::size_t count);

} // namespace ebmlab::toolkit
