#include "engine/fitted_model.hpp"

#include "engine/admission.hpp"
#include "engine/host_context.hpp"
#include "engine/imputation.hpp"
#include "engine/plainer_rows.hpp"
#include "language/yaml_reader.hpp"
#include "pipeline/paths.hpp"
#include "pipeline/recipes.hpp"
#include "registry/memory.hpp"

#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/metric.hpp>
#include <ebmlab/output.hpp>
#include <ebmlab/toolkit/blocks.hpp>

namespace ebmlab::host {
namespace {

/// Asking for the model's columns alone lets the file have anything in its others.
Value source_of_columns(const DataInput& data, const Variables& variables) {
    Value settings = Value::of_map();
    const auto* file = std::get_if<std::string>(&data);
    if (file == nullptr) {
        return settings;
    }
    settings.set("data", installed_default("data"));
    set_data_path(settings, *file);
    Value& source = *settings.find("data");
    source.set("fewest_rows", Value::of_number(1));
    source.set("categorical", Value::of_flag(variables.domain == Domain::categorical));
    // Sites have only numbers, so a longer alignment must not pass for the model's.
    Value& columns = source.set("columns", Value::of_list());
    for (std::size_t i = 0; variables.alphabet.empty() && i < variables.names.size(); ++i) {
        columns.items.push_back(Value::of_text(variables.names[i]));
    }
    return settings;
}

/// Applies the overrides, which may use only the keys that `settings` has.
Value overridden(Value settings, const ModelRequest& request) {
    std::vector<std::string> keys(settings.entries.size());
    std::ranges::transform(settings.entries, keys.begin(), &Value::Entry::key);
    apply_overrides(settings, request.overrides);
    Diagnostics diagnostics;
    diagnostics.check_keys(settings, keys, "this command");
    diagnostics.throw_if_any();
    return settings;
}

void require_finite(const arma::vec& scores, const DataInput& data) {
    if (scores.has_inf() || std::ranges::all_of(scores, [](double x) { return std::isnan(x); })) {
        const auto* file = std::get_if<std::string>(&data);
        throw InputError(fmt::format(
            "{}: the model gives these rows no finite score; look for values far outside those "
            "that it was fitted to, such as codes for missing cells, or choose another `metric`",
            file != nullptr && !file->starts_with('<') ? *file : "<data>"));
    }
}

/// The sampler that takes the rows of `sampler` to another temperature.
Value with_temperature(const Value& sampler, double temperature) {
    if (temperature == 1.0) {
        return sampler;
    }
    const Position flag{.origin =
                            std::make_shared<const Origin>(Origin{"--temperature", {}, false})};
    Value outer = Value::of_map(flag);
    outer.set("use", Value::of_text(installed_default("temperature").text, flag));
    outer.set("temperature", Value::of_number(temperature, flag));
    outer.set("sampler", sampler);
    return outer;
}

} // namespace

DrawRows own_sampler(const Registry& registry, std::string sampler, SharedState state) {
    return [&registry, sampler = std::move(sampler),
            state = std::move(state)](std::size_t count, Random random, Context& context) {
        return configure(registry, parse_argument(sampler, "its sampler"), Kind::sampler)
            .as<Sampler>()
            .draw(*state, count, random, context);
    };
}

Value FittedModel::settings(const std::string& key, Value more, const ModelRequest& request) const {
    Value settings = Value::of_map();
    settings.set(key, parse_argument(archive().text(key), parts_->name));
    std::ranges::move(more.entries, std::back_inserter(settings.entries));
    return overridden(std::move(settings), request);
}

Dataset FittedModel::read(const DataInput& data, const Value& entries, Context& context) const {
    const Value* source = entries.find("data");
    Dataset rows = source == nullptr ? std::get<Dataset>(data)
                                     : configure(parts_->runtime->registry(), *source, Kind::source)
                                           .as<Source>()
                                           .load(context);
    if (!variables().alphabet.empty() && rows.samples->width() != variables().names.size()) {
        throw InputError(
            fmt::format("the sequences have {} sites, and the model has {}; align them "
                        "to its family, and choose the same data.columns",
                        rows.samples->width(), variables().names.size()));
    }
    return rows;
}

void FittedModel::use(const Configured& plugin, const ModelRequest& request,
                      const std::function<void(Context&)>& work) const {
    const Runtime::Call call(*parts_->runtime);
    HostContext context(*parts_->runtime, {.seed = request.seed});
    try {
        work(context);
    } catch (const Skipped& reason) {
        // What a model cannot do is the user's mistake, not a failed run.
        if (&plugin == &parts_->model) {
            throw InputError(
                fmt::format("{}: this model cannot do that: {}", parts_->name, reason.what()));
        }
        throw InputError(fmt::format("{}: `{}` does not work on this `{}` model: {}",
                                     plugin.position.str(), plugin.id, parts_->model.id,
                                     reason.what()));
    }
    parts_->runtime->observer().show_notices(context.notices());
}

arma::mat FittedModel::sample(std::size_t count, const ModelRequest& request) const {
    const std::size_t width = variables().names.size();
    require_memory(sizeof(double) * static_cast<double>(count) * static_cast<double>(width),
                   fmt::format("{} samples", count));
    arma::mat all(count, width, arma::fill::none);
    std::size_t filled = 0;
    sample_in_blocks(count, request, [&](const arma::mat& rows) {
        all.submat(filled, 0, arma::size(rows)) = rows;
        filled += rows.n_rows;
    });
    return all;
}

void FittedModel::sample_in_blocks(std::size_t count, const ModelRequest& request,
                                   const std::function<void(const arma::mat&)>& take) const {
    if (archive().has("failed_check") && !request.anyway) {
        throw InputError(fmt::format(
            "{}: this model failed its check when it was fitted, so its samples would be unlike "
            "the data: {}. Fit another, or add --anyway to draw them all the same.",
            parts_->name, archive().text("failed_check")));
    }
    const Configured sampler = configure(
        parts_->runtime->registry(),
        with_temperature(*settings("sampler", {}, request).find("sampler"), request.temperature),
        Kind::sampler);
    const std::size_t fewest = preparation().rows_to_settle();
    const toolkit::Blocks blocks(std::max(count, fewest), variables().names.size(), fewest);
    use(sampler, request, [&](Context& context) {
        const auto take_back = [&](arma::mat rows) {
            rows = preparation().settled(std::move(rows));
            rows.resize(std::min<std::size_t>(count, rows.n_rows), rows.n_cols);
            take(parts_->screening.invert(std::move(rows), preparation().input(), variables()));
        };
        if (count > 0) {
            toolkit::draw_in_blocks(sampler.as<Sampler>(), *state(), blocks,
                                    context.random("sample"), context, take_back);
        }
        parts_->screening.tell_caveats(context);
    });
}

Findings FittedModel::inspect(Value output, const ModelRequest& request) const {
    if (archive().has("outputs_from")) {
        return open(parts_->runtime, {.archive = archive().group("outputs_from"),
                                      .origin = {.path = parts_->name, .checksum = {}}})
            .inspect(std::move(output), request);
    }
    const Registry& registry = parts_->runtime->registry();
    Value entry = Value::of_map();
    entry.set("output", std::move(output));
    const Value entries = settings("sampler", std::move(entry), request);
    const Configured chosen = configure(registry, *entries.find("output"), Kind::output);
    const auto* reader = chosen.plugin->find<ModelOutput>();
    if (reader == nullptr) {
        throw InputError(fmt::format("`{}` needs the data of a fit; list it under the `outputs` of "
                                     "a pipeline or a recipe",
                                     chosen.id));
    }
    Findings findings;
    use(chosen, request, [&](Context& context) {
        findings = reader->inspect(
            {.state = *state(),
             .variables = preparation().output(),
             .draw = own_sampler(registry, to_inline_yaml(*entries.find("sampler")), state())},
            context);
    });
    for (NamedTable& table : findings.tables) {
        table.name = table.name.empty() ? chosen.id : table.name;
    }
    return findings;
}

arma::mat FittedModel::impute(const DataInput& data, const ModelRequest& request) const {
    const Value entries = overridden(source_of_columns(data, needed_variables()), request);
    arma::mat rows;
    use(plugin(), request, [&](Context& context) {
        const Screening& screening = parts_->screening;
        if (screening.converts()) {
            throw Skipped("it was fitted to changes or contrasts, which do not tell a single cell");
        }
        const SharedSamples given = screening.apply(read(data, entries, context), context).samples;
        rows = screening.invert(fill_from_model(given, *state(), preparation(), context),
                                preparation().input(), needed_variables());
    });
    return rows;
}

Table FittedModel::score(const DataInput& data, const ModelRequest& request) const {
    const Registry& registry = parts_->runtime->registry();
    const Value entries = settings("metric", source_of_columns(data, needed_variables()), request);
    const Configured metric = configure(registry, *entries.find("metric"), Kind::metric);

    Table table({"metric", "index", "value", "error"});
    use(metric, request, [&](Context& context) {
        parts_->screening.tell_caveats(context);
        const SharedSamples rows = preparation().apply(
            parts_->screening.apply(read(data, entries, context), context).samples);
        const Fit fit{.model = plugin().share<Model>(),
                      .objective = std::make_shared<const Objective>(rows),
                      .state = state(),
                      .time = arma::datum::inf,
                      .test = rows,
                      .truth = std::make_shared<const Truth>(),
                      .given_rows = rows};
        admit(metric, fit, registry);
        Measurement measurement;
        work_on_fit(metric, fit, context, [&](const Fit& seen) {
            measurement = metric.as<Metric>().measure(seen, context);
        });
        const auto& [values, errors, first_index] = measurement;
        for (std::size_t i = 0; i < values.n_elem; ++i) {
            table.add_row({metric.id, first_index ? Cell(*first_index + i) : Cell(), values[i],
                           errors.empty() ? Cell() : Cell(errors(i))});
        }
    });
    require_finite(table.numbers("value"), data);
    return table;
}

Table FittedModel::score_rows(const DataInput& data, const ModelRequest& request) const {
    const Value entries = overridden(source_of_columns(data, needed_variables()), request);
    Table table({"row", "log_likelihood", "error"});
    use(plugin(), request, [&](Context& context) {
        const auto& likelihood = state()->as<Likelihood>();
        parts_->screening.tell_caveats(context);
        Dataset given = read(data, entries, context);
        // A screen's conversion may drop rows, and keeps the labels of the rest.
        given.labels = {
            {.name = "row", .ids = arma::regspace<arma::uvec>(1, given.samples->row_count())}};
        given = parts_->screening.apply(std::move(given), context);
        const Samples& all = *given.samples;
        std::vector<Estimate> scores(all.row_count());
        const auto score_row = [&](std::size_t row) {
            context.check_cancelled();
            Sampling sampling = all.sampling().of_rows({row});
            sampling.weights.reset();
            const SharedSamples one = preparation().apply(std::make_shared<const Samples>(
                all.variables(), arma::mat(all.rows(all.features()).row(row)),
                std::move(sampling)));
            scores[row] = likelihood.log_likelihood(*one, context);
            scores[row].value += one->units().log_jacobian;
        };
        // The first also works out log Z, on all threads.
        score_row(0);
        context.parallel_for(scores.size() - 1, [&](std::size_t k) { score_row(k + 1); });
        for (std::size_t row = 0; row < scores.size(); ++row) {
            table.add_row({given.labels.front().ids[row], scores[row].value,
                           scores[row].error.value_or(arma::datum::nan)});
        }
    });
    require_finite(table.numbers("log_likelihood"), data);
    return table;
}

} // namespace ebmlab::host
