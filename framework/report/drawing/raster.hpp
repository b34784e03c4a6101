#pragma once

#include "report/drawing/scale.hpp"
#include "report/drawing/script.hpp"

namespace ebmlab::host::report {

/// A heat map or an image grid, reduced to a size that keeps the file small.
struct Raster {
    /// Row 0 comes first on the y axis. NaN is blank.
    arma::mat values;
    /// The values at the two ends of the palette.
    Axis range;
    /// gnuplot's definition.
    std::string palette;
    /// For an image grid, its height over its width and what was left out of it.
    double aspect = 1.0;
    std::string note = {};

    static Raster of(const HeatMap& map);
    static Raster of(const ImageGrid& grid);

    /// The plot element that fills the given places: the outer edges of its first and last cells.
    std::string element(Script& script, double x_first, double x_last, double y_first,
                        double y_last) const;
    /// Draws the colour scale to the right of `box`.
    void color_bar(Script& script, const Box& box) const;
    /// The room that color_bar() takes.
    [[nodiscard]] double color_bar_width() const;
};

} // namespace ebmlab::host::report
