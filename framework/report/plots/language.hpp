#pragma once

#include "report/plots.hpp"

namespace ebmlab::host::report {

/// One key of `where`: the cell equals one of `values`, or without any lies within the bounds.
struct Condition {
    std::string column;
    std::vector<Value> values = {};
    double at_least = -arma::datum::inf;
    double at_most = arma::datum::inf;
};

/// A straight line across the whole panel.
enum class Rule : std::uint8_t { none, horizontal, vertical };

struct Layer {
    std::string from;
    /// Empty for a rule, whose position is `y` whichever way it runs.
    std::string x;
    std::vector<std::string> y;
    std::string color;
    bool black = false;
    std::string label;
    std::optional<Style> style;
    Rule rule = Rule::none;
    std::vector<Condition> where;
};

struct Plot {
    /// With no panels yet.
    Figure figure;
    std::string panel;
    Axis x;
    Axis y;
    std::vector<Layer> layers;
};

/// Reads `plots`. Names are checked too, unless `known` is null.
std::vector<Plot> parse_plots(const Value& plots, const PlotVocabulary* known,
                              Diagnostics& diagnostics);

} // namespace ebmlab::host::report
