#pragma once

#include "report/page/comparison.hpp"

namespace ebmlab::host::report {

/// The scores of `best` as points. Empty unless there is one comparison with several scores.
std::optional<Figure> comparison_figure(const Results& results,
                                        const std::vector<Comparison>& comparisons);

/// For each estimator with `select`, its score along each axis of the grid through the chosen
/// point, in its first run. Empty when there is no such estimator.
std::optional<Figure> selection_figure(const Results& results);

} // namespace ebmlab::host::report
