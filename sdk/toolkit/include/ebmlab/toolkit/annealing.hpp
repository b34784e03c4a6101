#pragma once

#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/toolkit/equilibrium.hpp>
#include <ebmlab/toolkit/ladder.hpp>

// Population annealing (Hukushima and Iba 2003) along a ladder. Chains carry importance weights,
// and are resampled when those grow uneven, so each cluster gets its weight although no chain
// crosses between clusters. Results do not depend on the number of threads.
namespace ebmlab::toolkit {

struct Annealed {
    /// Z sums the weight that the energy's comment gives over all states of all units.
    Estimate log_z;
    /// What to tell the user when the standard error cannot be trusted; otherwise empty.
    std::string warning;
    /// The chains' last states as -1/+1, of equal weight.
    arma::mat rows = {};
    /// How many independent rows would give the clusters' shares as well as these.
    double families = 0.0;
};

/// From independent units to the energy. It needs at least two chains and one step.
EBMLAB_TOOLKIT_API Annealed anneal_log_z(EnergyRef energy, const AnnealingOptions& options,
                                         Random random, Context& context);
/// The same for a Pairwise, Bipartite or Potts state, along its ladder if it is Laddered. Computed
/// once.
EBMLAB_TOOLKIT_API const Annealed& annealed(const State& state, Context& context);

/// The other way: from `rows` of -1/+1, which should cover all clusters, down to independent units.
/// Too few steps make this estimate too high, and the forward one too low.
EBMLAB_TOOLKIT_API Estimate reverse_log_z(EnergyRef energy, const AnnealingOptions& options,
                                          const arma::mat& rows, Random random, Context& context);

struct ClimbOptions {
    /// The most chains. Without it, from 1024 for a large model to 32768 for a small one.
    std::optional<std::size_t> chains = std::nullopt;
    /// The most intermediate laws.
    std::size_t max_sweeps = 4096;
};

/// Rows in which every cluster has its weight, from chains that climb the state's ladder. Like
/// draw_equilibrated(), it says nothing: pass the warning on if it matters.
EBMLAB_TOOLKIT_API Draw draw_annealed(const State& state, std::size_t count, const Random& random,
                                      Context& context, const ClimbOptions& options = {});
/// The same, handing out one row of each chain at a time. What it returns has no rows.
EBMLAB_TOOLKIT_API Draw stream_annealed(const State& state, std::size_t count, const Random& random,
                                        Context& context, const ClimbOptions& options,
                                        const TakeRows& take);

} // namespace ebmlab::toolkit
