#pragma once

#include "language/diagnostics.hpp"
#include "results/results.hpp"

namespace ebmlab::host {

/// The names that a pipeline's `plots` may use. Metrics and analyses go by their ids.
struct PlotVocabulary {
    std::vector<std::string> swept_keys;
    std::vector<std::string> estimators;
    std::vector<std::string> metrics;
    std::vector<std::string> analyses;
};

/// Reports every error that can be known before the run. An analysis's columns cannot.
void check_plots(const Value& plots, const PlotVocabulary& known, Diagnostics& diagnostics);

/// Turns checked `plots` into figures. What cannot be drawn is left out, with a line in `problems`.
std::vector<Figure> make_plots(const Value& plots, const Results& results,
                               std::vector<Notice>& problems);

} // namespace ebmlab::host
