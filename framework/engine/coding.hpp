#pragma once

#include <ebmlab/samples.hpp>

// The changes of values that the host makes itself, before and after the transforms.
namespace ebmlab::host {

/// The mean of each column without its gaps and NaNs. A column of nothing else gets its `fallback`,
/// and without one it throws Skipped.
arma::vec means_of_observed_cells(const Samples& samples, const arma::vec& fallback = {});

/// The rows with each NaN marked as a gap.
SharedSamples mark_gaps(SharedSamples samples);

/// The rows with `fill` in each column's gaps and NaNs.
SharedSamples fill_cells(SharedSamples samples, const arma::vec& fill);

/// The rows as -1 and +1, for the two levels of `variables`. Throws InputError for a third value.
SharedSamples to_spins(SharedSamples samples, const Variables& variables);

} // namespace ebmlab::host
