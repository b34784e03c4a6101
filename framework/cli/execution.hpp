#pragma once

#include "cli/commands.hpp"
#include "cluster/team.hpp"
#include "results/folder.hpp"

// From a valid pipeline to a published result folder, for the commands that make one.
namespace ebmlab::host {

Earlier earlier_of(const Arguments& arguments);
/// The folder of -o, or else one under results/ that is named after `input`.
std::filesystem::path output_of(const Arguments& arguments, const std::filesystem::path& input,
                                const std::string& suffix);

/// Leads the team through the runner's trials, and concludes. Returns the exit status.
int execute(Runner& runner, Team& team, ResultFolder& folder);

/// Analyses the gathered results, draws their report, publishes them, and tells the user all but
/// the first `notices_told` notices. Returns the exit status.
int conclude(const Pipeline& pipeline, const Machine& machine, Results results, RunRecord record,
             ResultFolder& folder, std::size_t notices_told);

} // namespace ebmlab::host
