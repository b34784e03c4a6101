#pragma once

#include "engine/partition.hpp"
#include "pipeline/experiment.hpp"

#include <ebmlab/model.hpp>

namespace ebmlab::host {

/// The bytes that the process will hold at its peak while `threads` run `repeats` trials of the
/// experiment on such rows. Throws InputError, with that estimate, if it may not have so many.
double require_room_for(const Experiment& experiment, const Partition::Rows& rows,
                        std::size_t repeats, std::size_t threads);

/// What the model says that any training on these rows takes.
double memory_to_train(const Model& model, const Samples& rows);

} // namespace ebmlab::host
