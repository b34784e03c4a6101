#pragma once

#include <ebmlab/plugin.hpp>

namespace ebmlab::theory {

struct Optimum {
    double at;
    double value;
    /// False when an end of the curve is as good, so that the optimum may lie beyond the grid.
    bool interior;
};

/// The best point of a curve on an ascending grid, refined by a parabola in the logarithm of the
/// grid. A curve that only levels off has its optimum at that end.
Optimum locate_optimum(const arma::vec& grid, const arma::vec& values, Better better);

} // namespace ebmlab::theory
