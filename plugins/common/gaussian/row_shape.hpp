#pragma once

#include <ebmlab/samples.hpp>

namespace ebmlab::gaussian {

/// How far rows are from being independent and Gaussian. Numbers are averages over the columns.
struct RowShape {
    double excess_kurtosis = 0.0;
    /// At lag 1.
    double autocorrelation = 0.0;
    /// How many independent rows would give as precise a covariance, if the correlation decays
    /// geometrically with the lag.
    double effective_samples = 0.0;
    /// Never for binary data.
    bool heavy_tailed = false;
    /// Never once the user has given the number of effective samples.
    bool dependent = false;
};

/// Computed once per set of rows. Finds nothing wrong when only moments are known.
const RowShape& row_shape(const Samples& samples);

} // namespace ebmlab::gaussian
