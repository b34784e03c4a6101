#include "common/theory/optimum.hpp"

namespace ebmlab::theory {

Optimum locate_optimum(const arma::vec& grid, const arma::vec& values, Better better) {
    const double sign = better == Better::higher ? -1.0 : 1.0;
    const arma::vec costs = sign * values;
    const std::size_t best = costs.index_min();
    const double rounding = 1e-10 * std::abs(costs[best]);
    for (const std::size_t end : {static_cast<std::size_t>(grid.n_elem - 1), std::size_t{0}}) {
        if (costs[end] <= costs[best] + rounding) {
            return {.at = grid[end], .value = values[end], .interior = false};
        }
    }
    if (grid[best - 1] <= 0.0) {
        return {.at = grid[best], .value = values[best], .interior = true};
    }
    const double before = std::log(grid[best - 1] / grid[best]);
    const double after = std::log(grid[best + 1] / grid[best]);
    const double slope_before = (costs[best - 1] - costs[best]) / before;
    const double slope_after = (costs[best + 1] - costs[best]) / after;
    const double curvature = (slope_after - slope_before) / (after - before);
    const double slope = slope_after - (curvature * after);
    const double shift = -slope / (2.0 * curvature);
    return {.at = grid[best] * std::exp(shift),
            .value = values[best] + (sign * 0.5 * slope * shift),
            .interior = true};
}

} // namespace ebmlab::theory
