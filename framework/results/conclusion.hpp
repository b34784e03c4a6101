#pragma once

#include "pipeline/pipeline.hpp"
#include "run/host_context.hpp"

// From finished trials to the results of a whole pipeline.
namespace ebmlab::host {

/// Appends the trials to the header, in order, and adds the summary. A notice that later trials
/// repeat with other numbers stands once.
Results gather_trials(Results header, std::map<std::size_t, Results> trials);

/// Runs the analyses of all finished tables, as the first point of the sweep configures them.
void analyse_results(const Pipeline& pipeline, const Machine& machine, Results& results);

/// For `plots` that no pipeline has validated. Throws InputError.
void check_plots_against(const Value* plots, const Results& results);

/// Draws `plots`, which may be null, and writes the report. Returns the files written.
std::vector<std::string> draw_report(const Value* plots, Results& results,
                                     const std::filesystem::path& folder);

/// Whether something failed, or nothing could run.
bool has_failed(const Results& results);

} // namespace ebmlab::host
