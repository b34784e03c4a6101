// The commands that read a pipeline or a result folder.
#include "cli/console.hpp"
#include "language/fields.hpp"
#include "language/yaml_reader.hpp"
#include "pipeline/paths.hpp"
#include "report/report.hpp"
#include "results/conclusion.hpp"
#include "results/shards.hpp"
#include "run/runner.hpp"

namespace ebmlab::host {
namespace {

namespace fs = std::filesystem;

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

RunOptions options_of(const Arguments& arguments) {
    RunOptions options{.save_interval = arguments.save_interval};
    if (!arguments.shard.empty()) {
        std::tie(options.shard, options.shards) = parse_shard(arguments.shard);
    }
    return options;
}

/// Analyses the gathered results, draws their report, publishes them, and tells the user.
int conclude(const Pipeline& pipeline, const Machine& machine, Results results, RunRecord record,
             ResultFolder& folder, std::size_t notices_told) {
    record.files.insert(record.files.end(), results.files.begin(), results.files.end());
    if (record.shards == 1) {
        analyse_results(pipeline, machine, results);
        std::ranges::move(draw_report(pipeline.plots(), results, folder.staging()),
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

int execute(const Pipeline& pipeline, const Machine& machine, const DataLoader& loader,
            const RunOptions& options, ResultFolder& folder) {
    Runner runner(pipeline, machine, loader, options);
    RunRecord record = runner.record();
    if (!folder.begin(record, runner.header().inputs)) {
        tell(fmt::format("notice: {} is already complete.", folder.path().string()));
        const Results results = read_results(folder.path());
        print(record.shards == 1 ? summary_text(results) : "");
        return has_failed(results) ? status::failed : status::done;
    }
    tell(runner.header().notices);
    try {
        std::map<std::size_t, Results> trials = runner.run(folder);
        if (is_cancelled()) {
            return keep_finished(gather_trials(runner.header(), std::move(trials)), record, folder);
        }
        if (record.shards > 1) {
            record.files = write_shard(folder.staging(), runner.header(), trials);
        }
        return conclude(pipeline, machine, gather_trials(runner.header(), std::move(trials)),
                        record, folder, runner.header().notices.size());
    } catch (const InputError&) {
        folder.abandon();
        throw;
    }
}

Value read_pipeline(const Arguments& arguments) {
    Value root = read_yaml(arguments.subject);
    if (root.is_map()) {
        apply_overrides(root, arguments.overrides);
    }
    return root;
}

Value read_recipe(const std::string& name, const std::string& data) {
    const fs::path folder = installed_pipelines() / "fit";
    const bool is_own = name.ends_with(".yaml") || name.ends_with(".yml");
    if (!is_own && !fs::exists(folder / (name + ".yaml"))) {
        std::vector<std::string> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            names.push_back(entry.path().stem().string());
        }
        std::ranges::sort(names);
        throw InputError(fmt::format("there is no recipe `{}`. {}", name, suggest(name, names)));
    }
    Value recipe = read_yaml(is_own ? fs::path(name) : folder / (name + ".yaml"));
    set_data_path(recipe, data);
    return recipe;
}

/// Reads the data, which the loader keeps for the run, to see whether they are two-valued.
std::string default_recipe(const Arguments& arguments, const Registry& registry,
                           const DataLoader& loader) {
    Value probe = Value::of_map();
    probe.set("data", installed_default("data"));
    set_data_path(probe, arguments.data);
    std::vector<std::string> overrides;
    std::ranges::copy_if(arguments.overrides, std::back_inserter(overrides), [](const auto& text) {
        return text.starts_with("data.") || text.starts_with("data=");
    });
    apply_overrides(probe, overrides);
    const Configured source = configure(registry, *probe.find("data"), Kind::source);
    const Domain domain = loader.load(source, {}).dataset.samples->variables().domain;
    return installed_default(domain == Domain::binary ? "recipes.binary" : "recipes.real").text;
}

} // namespace

int fit_command(const Arguments& arguments) {
    const bool is_named = !arguments.recipe.empty();
    ResultFolder folder(output_of(arguments, arguments.data,
                                  is_named ? '-' + fs::path(arguments.recipe).stem().string() : ""),
                        earlier_of(arguments));
    // The plugins must be loaded before a default recipe can be chosen.
    Value recipe = is_named ? read_recipe(arguments.recipe, arguments.data) : Value::of_map();
    std::vector<std::string> early = arguments.overrides;
    std::erase_if(early, [](const std::string& text) { return !text.starts_with("plugin_path="); });
    apply_overrides(recipe, early);
    const Registry registry = load_plugins(arguments, recipe);
    const Machine machine(registry, arguments.threads, arguments.blas_threads);
    const DataLoader loader(machine);
    if (!is_named) {
        recipe = read_recipe(default_recipe(arguments, registry, loader), arguments.data);
    }
    apply_overrides(recipe, arguments.overrides);
    RunOptions options = options_of(arguments);
    options.chosen_at_top = true;
    return execute(Pipeline(std::move(recipe), registry), machine, loader, options, folder);
}

int run_command(const Arguments& arguments) {
    Value root = read_pipeline(arguments);
    const Registry registry = load_plugins(arguments, root);
    const Pipeline pipeline(std::move(root), registry);
    const RunOptions options = options_of(arguments);
    ResultFolder folder(output_of(arguments, arguments.subject,
                                  options.shards > 1 ? fmt::format("-{}", options.shard) : ""),
                        earlier_of(arguments));
    const Machine machine(registry, arguments.threads, arguments.blas_threads);
    return execute(pipeline, machine, DataLoader(machine), options, folder);
}

int validate_command(const Arguments& arguments) {
    Value root = read_pipeline(arguments);
    const Registry registry = load_plugins(arguments, root);
    const Pipeline pipeline(std::move(root), registry);
    const Experiment first = pipeline.experiment(0);
    for (const std::string& notice : first.notices) {
        tell("notice: " + notice);
    }
    print(fmt::format("{} is valid. Estimators: {}; points in the sweep: {}; repeats: {}.\n",
                      arguments.subject, first.estimators.size(), pipeline.sweep().size(),
                      pipeline.repeats()));
    return status::done;
}

int merge_command(const Arguments& arguments) {
    ResultFolder folder(arguments.output, earlier_of(arguments));
    Shards shards = read_shards({arguments.folders.begin(), arguments.folders.end()});
    Value root = read_yaml(fs::path(arguments.folders.front()) / "pipeline.yaml");
    const Registry registry = load_plugins(arguments, root);
    const Pipeline pipeline(std::move(root), registry);
    RunRecord record;
    record.fingerprint = shards.fingerprint;
    folder.begin(record, {});
    for (const auto& [name, origin] : shards.files) {
        write_file(folder.staging() / name, read_file(origin));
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
