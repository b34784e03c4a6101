#include "cli/execution.hpp"

#include "cli/console.hpp"
#include "report/report.hpp"
#include "results/conclusion.hpp"
#include "results/shards.hpp"

namespace ebmlab::host {
namespace {

namespace fs = std::filesystem;

int keep_finished(const Results& results, RunRecord record, ResultFolder& folder) {
    record.complete = false;
    if (!results.tables.empty()) {
        record.files = results.files;
        folder.publish(results, record);
    }
    tell(fmt::format("Interrupted. The work so far is kept in {}; the same command with --resume "
                     "goes on from there.",
                     folder.path().string()));
    return status::interrupted;
}

} // namespace

Earlier earlier_of(const Arguments& arguments) {
    if (arguments.resume) {
        return Earlier::resume;
    }
    return arguments.force ? Earlier::replace : Earlier::refuse;
}

fs::path output_of(const Arguments& arguments, const fs::path& input, const std::string& suffix) {
    const std::string stem = (input.extension() == ".gz" ? input.stem() : input).stem().string();
    return arguments.output.empty()
               ? fs::path("results") / ((stem == "-" ? "stdin" : stem) + suffix)
               : fs::path(arguments.output);
}

int conclude(const Pipeline& pipeline, const Machine& machine, Results results, RunRecord record,
             ResultFolder& folder, std::size_t notices_told) {
    record.files.insert(record.files.end(), results.files.begin(), results.files.end());
    if (record.shards == 1) {
        analyse_results(pipeline, machine, results);
        std::ranges::move(draw_report(pipeline.plots(), results, folder.journal().staging()),
                          std::back_inserter(record.files));
    }
    folder.publish(results, record);
    tell(results.notices, notices_told);
    if (record.shards == 1) {
        print(summary_text(results));
        print(fmt::format("\nReport: {}\n", (folder.path() / "report.html").string()));
    } else {
        print(fmt::format("Shard {}/{} is in {}. `ebmlab merge` joins all {} shards.\n",
                          record.shard, record.shards, folder.path().string(), record.shards));
    }
    return has_failed(results) ? status::failed : status::done;
}

int execute(Runner& runner, Team& team, ResultFolder& folder) {
    RunRecord record = runner.record();
    if (!folder.begin(record, runner.header().inputs)) {
        tell(fmt::format("notice: {} is already complete.", folder.path().string()));
        const Results results = read_results(folder.path());
        print(record.shards == 1 ? summary_text(results) : "");
        return has_failed(results) ? status::failed : status::done;
    }
    tell(runner.header().notices);
    try {
        team.lead([&](const Ticket& next) { runner.run(folder.journal(), next); });
    } catch (const InputError&) {
        // Only the first trial, or a rank that cannot start, ends the run so.
        folder.abandon();
        throw;
    }
    std::map<std::size_t, Results> trials = runner.take_finished(folder.journal());
    if (is_cancelled()) {
        return keep_finished(gather_trials(runner.header(), std::move(trials)), record, folder);
    }
    if (record.shards > 1) {
        record.files = write_shard(folder.journal().staging(), runner.header(), trials);
    }
    return conclude(runner.pipeline(), runner.machine(),
                    gather_trials(runner.header(), std::move(trials)), record, folder,
                    runner.header().notices.size());
}

} // namespace ebmlab::host
