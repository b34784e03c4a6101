#pragma once

#include <armadillo>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Figures are plain data. The host draws them, and shows every text literally.
namespace ebmlab {

enum class Style : std::uint8_t {
    lines,
    dashed,
    points,
    lines_points,
    /// Small translucent points, for a cloud of samples.
    dots,
    /// Large open points, for a choice or an event.
    marks,
    bars
};

struct Series {
    /// Empty to stay out of the legend.
    std::string label = {};
    Style style = Style::lines;
    arma::vec x = {};
    arma::vec y = {};
    /// A band around lines, or error bars on points. Empty for none.
    arma::vec low = {};
    arma::vec high = {};
    /// Series with one index share a colour. A negative index is black; none takes the next colour.
    std::optional<int> color = std::nullopt;
    /// Scales the width of lines and the size of points.
    double weight = 1.0;
    /// A text beside each point, or empty.
    std::vector<std::string> point_labels = {};
};

/// Drawn under the series. A map with both signs gets a diverging scale centred on zero.
struct HeatMap {
    /// Row 0 is at the top, unless `extent` is set.
    arma::mat values = {};
    /// The names of the rows and columns of a square matrix, or empty.
    std::vector<std::string> names = {};
    /// The x of the first and last column and the y of the first and last row, or empty.
    std::vector<double> extent = {};
    std::string label = {};
};

/// Grey pictures side by side, one per row of `pixels`, each stored row by row.
struct ImageGrid {
    arma::mat pixels = {};
    std::size_t height = 0;
    std::size_t width = 0;
};

struct Axis {
    std::string label = {};
    bool log = false;
    /// Labels for the positions 0, 1, 2 and so on, or empty for a numeric axis.
    std::vector<std::string> categories = {};
    std::optional<double> min = std::nullopt;
    std::optional<double> max = std::nullopt;
    /// Drawn without a line or ticks, as for a network.
    bool hidden = false;
};

struct Panel {
    std::string title = {};
    Axis x = {};
    Axis y = {};
    std::vector<Series> series = {};
    std::optional<HeatMap> heat_map = std::nullopt;
    std::optional<ImageGrid> images = std::nullopt;
};

struct Figure {
    /// The stem of its file: letters, digits, `_` and `-`.
    std::string name = {};
    std::string title = {};
    /// How to read it, for someone from another field.
    std::string caption = {};
    std::vector<Panel> panels = {};
};

} // namespace ebmlab
