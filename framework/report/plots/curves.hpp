#pragma once

#include "report/plots/observations.hpp"

namespace ebmlab::host::report {

/// A value of the column that sets panels or colours.
struct Level {
    /// Empty when the layer has no such column.
    std::string label;
    /// NaN for a text.
    double number = arma::datum::nan;
};

/// The mean over repeats of one series of a layer.
struct Curve {
    Level panel;
    Level color;
    /// The values of other columns that tell it from curves of the same panel and colour.
    std::string variant;
    /// `x` holds positions in the plot's categories, if it has any.
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double> error;
    /// The most repeats behind one point.
    double repeats = 0.0;
    /// The median of the times that `select` chose, for a curve against time.
    std::optional<double> chosen_time;
};

/// The curves of one layer. A text on x is added to `categories`, along with any numbers beside it.
std::vector<Curve> layer_curves(const Results& results, const Layer& layer,
                                const std::string& panel, std::vector<std::string>& categories);

} // namespace ebmlab::host::report
