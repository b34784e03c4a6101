#include "report/drawing/raster.hpp"

#include "report/statistics.hpp"

namespace ebmlab::host::report {
namespace {

constexpr std::size_t most_cells = 200;
constexpr std::size_t most_pixels = 400;
constexpr std::size_t most_images = 144;

/// Merges cells until no side is longer than `limit`. Keeping each block's extreme, and not its
/// mean, keeps the few strong entries of a sparse matrix visible.
arma::mat pooled(const arma::mat& values, std::size_t limit, bool keep_extreme) {
    const std::size_t rows = std::min<std::size_t>(values.n_rows, limit);
    const std::size_t columns = std::min<std::size_t>(values.n_cols, limit);
    arma::mat result(rows, columns, arma::fill::value(missing));
    std::vector<Average> means(result.n_elem);
    for (std::size_t j = 0; j < values.n_cols; ++j) {
        for (std::size_t i = 0; i < values.n_rows; ++i) {
            const double value = values.at(i, j);
            const std::size_t cell =
                (i * rows / values.n_rows) + (rows * (j * columns / values.n_cols));
            if (!std::isfinite(value)) {
                continue;
            }
            means[cell].add(value);
            if (!keep_extreme) {
                result[cell] = means[cell].mean();
            } else if (!(std::abs(result[cell]) > std::abs(value))) {
                result[cell] = value;
            }
        }
    }
    return result;
}

Axis range_of(const arma::mat& values) {
    double low = missing;
    double high = missing;
    for (const double value : values) {
        low = std::fmin(low, value);
        high = std::fmax(high, value);
    }
    return {.min = std::isnan(low) ? 0.0 : low, .max = std::isnan(high) ? 0.0 : high};
}

Scale scale_of(const Axis& range) {
    return {range, Extent(false), 0.0};
}

} // namespace

Raster Raster::of(const HeatMap& map) {
    const bool is_matrix = !map.names.empty();
    Raster raster{.values = pooled(map.values, most_cells, is_matrix), .range = {}, .palette = {}};
    raster.range = range_of(raster.values);
    raster.range.label = map.label;
    double& low = *raster.range.min;
    double& high = *raster.range.max;
    if ((low < 0.0 && high > 0.0) || (low == 0.0 && high == 0.0)) {
        high = high > 0.0 ? std::max(-low, high) : 1.0;
        low = -high;
        raster.palette = "(0 '#8E1B10', 1 '#E8825A', 2 '#FFFFFF', 3 '#5DA5D1', 4 '#0A3B75')";
    } else if (low < 0.0) {
        high = is_matrix ? 0.0 : high;
        raster.palette = "(0 '#8E1B10', 1 '#E8825A', 2 '#FFFFFF')";
    } else {
        low = is_matrix ? 0.0 : low;
        raster.palette = "(0 '#FFFFFF', 1 '#5DA5D1', 2 '#0A3B75')";
    }
    return raster;
}

Raster Raster::of(const ImageGrid& grid) {
    const std::size_t count = std::min<std::size_t>(grid.pixels.n_rows, most_images);
    const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
    const std::size_t rows = (count + columns - 1) / columns;
    arma::mat sheet((rows * (grid.height + 1)) - 1, (columns * (grid.width + 1)) - 1,
                    arma::fill::value(missing));
    for (std::size_t image = 0; image < count; ++image) {
        const std::size_t top = image / columns * (grid.height + 1);
        const std::size_t left = image % columns * (grid.width + 1);
        for (std::size_t pixel = 0; pixel < grid.height * grid.width; ++pixel) {
            sheet(top + (pixel / grid.width), left + (pixel % grid.width)) =
                grid.pixels(image, pixel);
        }
    }
    Raster raster{.values = pooled(sheet, most_pixels, false),
                  .range = {},
                  .palette = "(0 '#000000', 1 '#FFFFFF')",
                  .aspect = static_cast<double>(sheet.n_rows) / static_cast<double>(sheet.n_cols)};
    raster.range = range_of(raster.values);
    if (count < grid.pixels.n_rows) {
        raster.note = fmt::format("the first {} of {}", count, grid.pixels.n_rows);
    }
    return raster;
}

std::string Raster::element(Script& script, double x_first, double x_last, double y_first,
                            double y_last) const {
    // An image needs two cells on each side, and compresses well with few shades.
    constexpr double shades = 64.0;
    const std::size_t rows = std::max<std::size_t>(values.n_rows, 2);
    const std::size_t columns = std::max<std::size_t>(values.n_cols, 2);
    const Scale scale = scale_of(range);
    std::string lines;
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns; ++j) {
            const double place = scale.clamped(values(i % values.n_rows, j % values.n_cols));
            lines += std::isnan(place) ? "NaN" : std::to_string(std::lround(place * shades));
            lines += ' ';
        }
        lines += '\n';
    }
    script.add("set palette defined {}; set cbrange [0:{}]", palette, shades);
    // The second axes count cells. To place them by `using` would cost gnuplot several system
    // calls for each.
    const auto span_in_cells = [](double first, double last, std::size_t count) {
        const double size = (last - first) / static_cast<double>(count);
        return fmt::format("[{:.8f}:{:.8f}]", (-first / size) - 0.5, ((1.0 - first) / size) - 0.5);
    };
    script.add("set x2range {}; set y2range {}", span_in_cells(x_first, x_last, columns),
               span_in_cells(y_first, y_last, rows));
    return script.data(lines) + " matrix axes x2y2 with image";
}

double Raster::color_bar_width() const {
    double widest = 0.0;
    for (const Tick& tick : scale_of(range).ticks(5)) {
        widest = std::max(widest, width_of(tick.label));
    }
    return 34.0 + widest + (range.label.empty() ? 0.0 : 24.0);
}

void Raster::color_bar(Script& script, const Box& box) const {
    // gnuplot's own bar is a stack of polygons with seams, so this one is an image too.
    const Box bar{box.right() + 14.0, box.top, 13.0, box.height};
    Raster gradient = *this;
    gradient.values = arma::linspace(*range.min, *range.max, 65);
    for (const Tick& tick : scale_of(range).ticks(5)) {
        script.label(bar.right() + 6.0, bar.bottom() - (tick.place * bar.height), tick.label,
                     "left");
    }
    script.label(box.right() + color_bar_width() - 8.0, bar.top + (bar.height / 2), range.label,
                 "center rotate by 90");
    script.add("set border 15 lw 0.5 lc rgb '#888888'");
    script.plot(bar, {gradient.element(script, 0.0, 1.0, 0.0, 1.0)});
}

} // namespace ebmlab::host::report
