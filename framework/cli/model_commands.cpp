// The commands that use a saved model.
#include "cli/console.hpp"
#include "language/yaml_reader.hpp"
#include "pipeline/paths.hpp"
#include "results/model_file.hpp"
#include "run/training.hpp"
#include "storage/csv.hpp"
#include "storage/files.hpp"
#include "storage/memory.hpp"

#include <ebmlab/metric.hpp>
#include <ebmlab/sampler.hpp>

namespace ebmlab::host {
namespace {

namespace fs = std::filesystem;

/// A result folder stands for its model.h5.
SavedModel open_model(const std::string& path, const Registry& registry) {
    return load_model(fs::is_directory(path) ? fs::path(path) / "model.h5" : fs::path(path),
                      registry);
}

/// Applies the overrides, which may use only the keys that `settings` has.
void override_settings(Value& settings, const Arguments& arguments) {
    std::vector<std::string> keys(settings.entries.size());
    std::ranges::transform(settings.entries, keys.begin(), &Value::Entry::key);
    apply_overrides(settings, arguments.overrides);
    Diagnostics diagnostics;
    diagnostics.check_keys(settings, keys, "this command");
    diagnostics.throw_if_any();
}

/// What a saved model cannot do is the user's mistake, not a failed run.
template <class Work>
auto refusing_skips(const Configured& plugin, const SavedModel& saved, Work work) {
    try {
        return work();
    } catch (const Skipped& reason) {
        throw InputError(fmt::format("{}: `{}` does not work on this `{}` model: {}",
                                     plugin.position.str(), plugin.id, saved.model.id,
                                     reason.what()));
    }
}

Table table_of(const arma::mat& rows, const Variables& variables) {
    const bool has_words = variables.domain == Domain::binary && !variables.level_words[0].empty();
    Table table(variables.names);
    std::vector<Cell> cells(rows.n_cols);
    for (std::size_t row = 0; row < rows.n_rows; ++row) {
        for (std::size_t column = 0; column < rows.n_cols; ++column) {
            const double value = rows(row, column);
            const auto* level = std::ranges::find(variables.levels, value);
            cells[column] =
                has_words && level != variables.levels.end()
                    ? Cell(variables.level_words.at(level == variables.levels.begin() ? 0 : 1))
                    : Cell(value);
        }
        table.add_row(cells);
    }
    return table;
}

} // namespace

int sample_command(const Arguments& arguments) {
    const bool to_file = !arguments.output.empty() && arguments.output != "-";
    if (to_file && fs::exists(arguments.output) &&
        (!arguments.force || !fs::is_regular_file(arguments.output))) {
        throw InputError(
            fmt::format("{}: it exists; replace a file with --force, or choose another "
                        "with -o",
                        arguments.output));
    }
    const Registry registry = load_plugins(arguments);
    const Machine machine(registry, arguments.threads, arguments.blas_threads);
    const SavedModel saved = open_model(arguments.subject, registry);
    Value settings = Value::of_map();
    settings.set("sampler", parse_argument(saved.usage.sampler, arguments.subject));
    override_settings(settings, arguments);
    const Configured sampler = configure(registry, *settings.find("sampler"), Kind::sampler);

    // The matrix and its copies, the table's cells, and their text.
    constexpr double bytes_per_cell = 80;
    const Variables& variables = saved.preparation.input();
    require_memory(bytes_per_cell * static_cast<double>(arguments.count) *
                       static_cast<double>(variables.names.size()),
                   fmt::format("{} samples", arguments.count));
    HostContext context(machine, {.seed = arguments.seed});
    const arma::mat rows = saved.preparation.invert(refusing_skips(sampler, saved, [&] {
        return sampler.as<Sampler>().draw(*saved.state, arguments.count, context.random("sample"),
                                          context);
    }));
    tell(context.notices());
    const std::string text = to_csv(table_of(rows, variables));
    if (to_file) {
        write_file(arguments.output, text);
    } else {
        print(text);
    }
    return status::done;
}

int score_command(const Arguments& arguments) {
    const Registry registry = load_plugins(arguments);
    const Machine machine(registry, arguments.threads, arguments.blas_threads);
    const SavedModel saved = open_model(arguments.subject, registry);
    Value settings = Value::of_map();
    settings.set("metric", parse_argument(saved.usage.metric, arguments.subject));
    settings.set("data", installed_default("data"));
    set_data_path(settings, arguments.data);
    // Asking for the model's columns alone lets the file have anything in its others.
    Value& columns = settings.find("data")->set("columns", Value::of_list());
    for (const std::string& name : saved.preparation.input().names) {
        columns.items.push_back(Value::of_text(name));
    }
    override_settings(settings, arguments);
    const Configured source = configure(registry, *settings.find("data"), Kind::source);
    const Configured metric = configure(registry, *settings.find("metric"), Kind::metric);

    HostContext context(machine, {.seed = arguments.seed});
    const Measurement measurement = refusing_skips(metric, saved, [&] {
        const SharedSamples rows =
            saved.preparation.apply(source.as<Source>().load(context).samples);
        const Fit fit{.model = saved.model.share<Model>(),
                      .objective = std::make_shared<const Objective>(rows),
                      .state = saved.state,
                      .time = arma::datum::inf,
                      .test = rows,
                      .truth = std::make_shared<const Truth>()};
        require_known(metric, *fit.truth, fit.test);
        return metric.as<Metric>().measure(fit, context);
    });
    tell(context.notices());
    Table table({"metric", "index", "value", "error"});
    const auto& [values, errors, first_index] = measurement;
    for (std::size_t i = 0; i < values.n_elem; ++i) {
        table.add_row({metric.id, first_index ? Cell(*first_index + i) : Cell(), values[i],
                       errors.empty() ? Cell() : Cell(errors(i))});
    }
    print(to_csv(table));
    return status::done;
}

} // namespace ebmlab::host
