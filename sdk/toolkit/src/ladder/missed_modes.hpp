#pragma once

#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/toolkit/energy.hpp>

namespace ebmlab::toolkit {

/// Annealing never finds a mode that appears in a jump, as when nearly all units turn on together.
/// This looks for one where chains started all-off and all-on settle, and bounds its weight from
/// below by mean field. It returns the log of the factor by which `log_z` is then too low, or zero.
/// `rows` are the annealed chains.
double missed_log_weight(EnergyRef energy, const arma::mat& rows, const Estimate& log_z,
                         const Random& random, Context& context);

/// Annealing weighs a rare mode by the few chains that stumble on it. If chains from all-off and
/// all-on settle apart, this gives the rows Metropolis moves between the two places, which keep the
/// energy's law. False if it has left them as they were.
bool jump_between_modes(EnergyRef energy, arma::mat& rows, const Random& random, Context& context);

} // namespace ebmlab::toolkit
