#pragma once

#include <ebmlab/figure.hpp>

namespace ebmlab::host::report {

/// A figure's SVG file, or else why there is none.
struct Drawing {
    std::string svg;
    std::string problem;
};

/// One drawing for each figure, all from one gnuplot process. Empty when there is no gnuplot.
std::optional<std::vector<Drawing>> draw_figures(const std::vector<const Figure*>& figures);

} // namespace ebmlab::host::report
