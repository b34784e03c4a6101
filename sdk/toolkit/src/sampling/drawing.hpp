#pragma once

#include <ebmlab/toolkit/equilibrium.hpp>

// The steps of stream_equilibrated(), for a caller that wants rows only from chains that agree.
namespace ebmlab::toolkit {

GibbsChains chains_to_draw(EnergyRef energy, std::size_t count, const DrawOptions& options,
                           Random random);
Equilibration equilibrate(MarkovChains& chains, std::size_t max_sweeps, Context& context);
void hand_out_rows(MarkovChains& chains, const Equilibration& equilibration, std::size_t count,
                   Context& context, const TakeRows& take);

} // namespace ebmlab::toolkit
