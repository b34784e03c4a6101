#pragma once

#include <ebmlab/trainer.hpp>

namespace ebmlab::descent {

/// Gives the state at a time, or throws std::domain_error when that is no model.
using Trajectory = std::function<SharedState(double time, Context& context)>;

/// Throws InputError unless there are times, and they increase.
void check_times(const std::vector<double>& times);

/// The run of a flow that is known in closed form, with a checkpoint at each time.
std::unique_ptr<Run> timed_run(std::vector<double> times, Trajectory trajectory);

} // namespace ebmlab::descent
