// The commands that read a pipeline.
#include "cli/console.hpp"
#include "cli/execution.hpp"
#include "language/yaml_reader.hpp"
#include "pipeline/paths.hpp"
#include "results/shards.hpp"

namespace ebmlab::host {
namespace {

namespace fs = std::filesystem;

Value read_pipeline(const Arguments& arguments) {
    Value root = read_yaml(arguments.subject);
    if (root.is_map()) {
        apply_overrides(root, arguments.overrides);
    }
    return root;
}

RunOptions options_of(const Arguments& arguments, const Team& team) {
    RunOptions options{.processes = team.size(), .save_interval = arguments.save_interval};
    if (!arguments.shard.empty()) {
        std::tie(options.shard, options.shards) = parse_shard(arguments.shard);
    }
    return options;
}

/// The part of a rank that does not lead: it runs trials into the leader's journal.
void assist(const Arguments& arguments, const Team& team, const Ticket& next) {
    Value root = read_pipeline(arguments);
    const Registry registry(plugin_paths(arguments, root));
    const Pipeline pipeline(std::move(root), registry);
    const Machine machine(registry, team.threads(arguments.threads), arguments.blas_threads);
    const DataLoader loader(machine);
    Runner runner(pipeline, machine, loader, options_of(arguments, team));
    const fs::path folder = output_of(arguments, arguments.subject, "");
    const Journal journal(folder);
    if (!fs::exists(journal.path()) ||
        read_run_record(journal.path()).fingerprint != runner.record().fingerprint) {
        throw InputError(
            fmt::format("{}: this rank sees another folder, pipeline, input or plugin than rank 0; "
                        "run all ranks alike on a shared file system, or use --shard",
                        folder.string()));
    }
    runner.run(journal, next);
}

} // namespace

int run_command(const Arguments& arguments) {
    Team team(arguments.shard.empty() ? join_ranks() : nullptr);
    if (!team.is_led_here()) {
        team.follow([&](const Ticket& next) { assist(arguments, team, next); });
        return status::done;
    }
    Value root = read_pipeline(arguments);
    const Registry registry = load_plugins(arguments, root);
    const Pipeline pipeline(std::move(root), registry);
    const RunOptions options = options_of(arguments, team);
    ResultFolder folder(output_of(arguments, arguments.subject,
                                  options.shards > 1 ? fmt::format("-{}", options.shard) : ""),
                        earlier_of(arguments));
    const Machine machine(registry, team.threads(arguments.threads), arguments.blas_threads);
    const DataLoader loader(machine);
    Runner runner(pipeline, machine, loader, options);
    return execute(runner, team, folder);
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

} // namespace ebmlab::host
