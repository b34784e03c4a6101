// The commands that read result folders.
#include "cli/console.hpp"
#include "cli/execution.hpp"
#include "language/fields.hpp"
#include "language/yaml_reader.hpp"
#include "report/report.hpp"
#include "results/conclusion.hpp"
#include "results/shards.hpp"

namespace ebmlab::host {

namespace fs = std::filesystem;

int merge_command(const Arguments& arguments) {
    ResultFolder folder(arguments.output, earlier_of(arguments));
    Shards shards = read_shards({arguments.folders.begin(), arguments.folders.end()});
    Value root = read_yaml(fs::path(arguments.folders.front()) / "pipeline.yaml");
    // The shards may come from another machine; --plugin-path then says where the plugins are.
    if (Value* paths = root.find("plugin_path")) {
        std::erase_if(paths->items,
                      [](const Value& path) { return !fs::exists(resolve_path(path)); });
    }
    const Registry registry = load_plugins(arguments, root);
    const Pipeline pipeline(std::move(root), registry);
    RunRecord record;
    record.fingerprint = shards.fingerprint;
    if (!folder.begin(record, {})) {
        tell(fmt::format("notice: {} is already complete.", folder.path().string()));
        return has_failed(read_results(folder.path())) ? status::failed : status::done;
    }
    for (const auto& [name, origin] : shards.files) {
        write_file(folder.journal().staging() / name, read_file(origin));
    }
    return conclude(pipeline, Machine(registry, arguments.threads),
                    gather_trials(std::move(shards.header), std::move(shards.trials)), record,
                    folder, 0);
}

int report_command(const Arguments& arguments) {
    const fs::path folder = arguments.subject;
    Results results = read_results(folder);
    RunRecord record = read_run_record(folder);
    const std::size_t earlier = results.notices.size();
    // Read from the folder, so that its `plots` can be edited and drawn again.
    const Value pipeline = read_yaml(folder / "pipeline.yaml");
    const Value* plots = given(pipeline, "plots");
    check_plots_against(plots, results);
    for (const std::string& file : draw_report(plots, results, folder)) {
        if (std::ranges::find(record.files, file) == record.files.end()) {
            record.files.push_back(file);
        }
    }
    write_file(folder / "run.json", to_run_json(record, results));
    tell(results.notices, earlier);
    print(summary_text(results));
    print(fmt::format("\nReport: {}\n", (folder / "report.html").string()));
    return status::done;
}

} // namespace ebmlab::host
