#pragma once

#include <ebmlab/toolkit/blocks.hpp>
#include <ebmlab/toolkit/chains.hpp>

namespace ebmlab::toolkit {

/// With fewer chains, a check of equilibrium misses all but gross failures.
inline constexpr std::size_t enough_chains_to_check = 256;

/// How long chains took to forget where they started.
struct Equilibration {
    /// Whether the check of equilibrium passed.
    bool agreed = false;
    /// The sweeps that this took, or the limit.
    std::size_t sweeps = 0;
    /// What to tell the user when it did not; otherwise empty.
    std::string warning;
};

struct DrawOptions {
    std::size_t chains = 1024;
    /// The limit of the search for equilibrium.
    std::size_t max_sweeps = 4096;
};

struct Draw {
    /// count x N, as -1/+1.
    arma::mat rows;
    Equilibration equilibration;
    /// How many independent rows would give the shares of clusters as well, if fewer than these.
    double families = std::numeric_limits<double>::infinity();
};

/// Nearly independent rows, from at least four chains. It restarts half of them all-off and half
/// all-on, and sweeps until the two halves agree and have stopped drifting, within their sampling
/// error in every unit's mean, the activity and the energy; then as long again. It says nothing:
/// pass the warning on if it matters.
EBMLAB_TOOLKIT_API Draw draw_equilibrated(MarkovChains& chains, std::size_t count,
                                          std::size_t max_sweeps, Context& context);
/// The same from new Gibbs chains.
EBMLAB_TOOLKIT_API Draw draw_equilibrated(EnergyRef energy, std::size_t count, Random random,
                                          Context& context, const DrawOptions& options = {});

/// The same two, handing out one row of each chain at a time.
EBMLAB_TOOLKIT_API Equilibration stream_equilibrated(MarkovChains& chains, std::size_t count,
                                                     std::size_t max_sweeps, Context& context,
                                                     const TakeRows& take);
EBMLAB_TOOLKIT_API Equilibration stream_equilibrated(EnergyRef energy, std::size_t count,
                                                     Random random, Context& context,
                                                     const DrawOptions& options,
                                                     const TakeRows& take);

} // namespace ebmlab::toolkit
