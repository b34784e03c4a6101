#pragma once

#include "report/drawing/pens.hpp"
#include "report/drawing/scale.hpp"

namespace ebmlab::host::report {

/// With categories on y alone, values run along x: bars lie flat, and so do error bars.
inline bool is_horizontal(const Panel& panel) {
    return !panel.y.categories.empty() && panel.x.categories.empty();
}

inline bool has_band(const Series& series) {
    return !series.y.empty() && series.low.n_elem == series.y.n_elem &&
           series.high.n_elem == series.y.n_elem;
}

/// gnuplot's plot elements for a panel's series, with bands and bars under lines and points.
std::vector<std::string> series_elements(Script& script, const Panel& panel,
                                         const std::vector<Pen>& pens, const Scale& x,
                                         const Scale& y);

} // namespace ebmlab::host::report
