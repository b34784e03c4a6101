#include "pipeline/experiment.hpp"

#include "language/fields.hpp"
#include "pipeline/backtest_metric.hpp"
#include "pipeline/paths.hpp"

#include <ebmlab/truth.hpp>

namespace ebmlab::host {
namespace {

constexpr std::size_t max_candidates = 10'000;
constexpr std::size_t max_folds = 10'000;

bool uses_truth(const Configured& plugin) {
    return plugin.traits.oracle || std::ranges::any_of(plugin.parts, uses_truth) ||
           plugin.needs(TrueCouplings::capability) || plugin.needs(TrueEdges::capability) ||
           plugin.needs(TruePatterns::capability) || plugin.needs(Population::capability);
}

class ExperimentReader {
public:
    ExperimentReader(Configurer& configurer, Diagnostics& diagnostics)
        : configurer_(configurer), diagnostics_(diagnostics) {}

    Experiment read(Value root) {
        experiment_.seed = integer_field(root, "seed", 1, 0, max_integer, diagnostics_);
        experiment_.source = required_plugin(root, "data", Kind::source, "the pipeline");
        experiment_.screens = configurer_.configure_list(root, "screens", Kind::screen);
        read_test(root);
        experiment_.prepare = configurer_.configure_list(root, "prepare", Kind::transform);
        experiment_.metrics = configurer_.configure_list(root, "metrics", Kind::metric);
        experiment_.outputs = configurer_.configure_list(root, "outputs", Kind::output);
        experiment_.analyses = configurer_.configure_list(root, "analyses", Kind::analysis);
        experiment_.save_model = flag_field(root, "save_model", diagnostics_);
        if (Value* estimators =
                optional_map(root, "estimators", "a map from names to estimators")) {
            for (Value::Entry& entry : estimators->entries) {
                read_estimator(entry);
            }
        }
        if (Value* best = optional_map(root, "best", "{by: METRIC, folds: K}")) {
            read_best(*best);
        }
        const Value* estimators = given(root, "estimators");
        if ((estimators == nullptr || (estimators->is_map() && estimators->entries.empty())) &&
            experiment_.analyses.empty() && diagnostics_.count() == 0) {
            diagnostics_.error(root.position,
                               "the pipeline has nothing to do; add `estimators`, as "
                               "{NAME: {model: ..., trainer: ...}}, or `analyses`");
        }
        if (auto* windows = std::get_if<RollingWindows>(&experiment_.test);
            windows != nullptr && !experiment_.estimators.empty() && experiment_.is_complete()) {
            windows->metric = provide_backtest_metric(experiment_, configurer_);
        }
        root.set("seed", Value::of_number(static_cast<double>(experiment_.seed)));
        root.set("save_model", Value::of_flag(experiment_.save_model));
        experiment_.resolved = std::move(root);
        return std::move(experiment_);
    }

private:
    Value* optional_map(Value& parent, std::string_view key, std::string_view expected) {
        Value* value = parent.find(key);
        if (value != nullptr && !value->is_map() && !value->is_null()) {
            diagnostics_.expected(*value, key, expected);
        }
        return value != nullptr && value->is_map() ? value : nullptr;
    }

    /// Reports a missing key, unless a mistyped one has been reported in its place.
    void report_missing(const Value& map, const std::string& key, std::string_view owner,
                        std::string_view what) {
        const bool is_mistyped = std::ranges::any_of(map.entries, [&](const Value::Entry& entry) {
            return entry.key != key && is_near(entry.key, key);
        });
        if (!is_mistyped || diagnostics_.count() == 0) {
            diagnostics_.error(map.position, fmt::format("{} needs `{}`: {}", owner, key, what));
        }
    }

    Configured required_plugin(Value& map, const std::string& key, Kind kind,
                               std::string_view owner) {
        const Value* entry = map.find(key);
        if (entry == nullptr) {
            report_missing(map, key, owner,
                           fmt::format("`ebmlab plugins {}` lists the choices", name_of(kind)));
            return {};
        }
        Configured plugin = configurer_.configure(*entry, kind);
        map.set(key, plugin.resolved);
        return plugin;
    }

    void read_test(Value& root) {
        const Value* test = given(root, "test");
        if (test == nullptr) {
            return;
        }
        experiment_.test_position = test->position;
        if (!test->is_map() || test->find("use") != nullptr) {
            experiment_.test = required_plugin(root, "test", Kind::source, "the pipeline");
            return;
        }
        const std::size_t earlier_errors = diagnostics_.count();
        diagnostics_.check_keys(*test, {"fraction", "rolling", "use"}, "`test`");
        if (diagnostics_.count() > earlier_errors) {
            return;
        }
        const Value* fraction = given(*test, "fraction");
        const Value* rolling = given(*test, "rolling");
        if ((fraction == nullptr) == (rolling == nullptr)) {
            diagnostics_.expected(*test, "test",
                                  "one of {fraction: F}, {rolling: ...} and a source");
        } else if (fraction != nullptr) {
            const double value = fraction->number().value_or(0.0);
            if (value <= 0.0 || value >= 1.0) {
                diagnostics_.expected(*fraction, "fraction", "a number above 0 and below 1");
            }
            experiment_.test = TestFraction{value};
        } else if (rolling->entries.size() != 2 || given(*rolling, "train") == nullptr ||
                   given(*rolling, "size") == nullptr) {
            diagnostics_.expected(*rolling, "rolling", "{train: ROWS, size: ROWS}");
        } else {
            experiment_.test = RollingWindows{
                .train = integer_field(*rolling, "train", 2, 2, max_integer, diagnostics_),
                .size = integer_field(*rolling, "size", 1, 1, max_integer, diagnostics_)};
        }
    }

    Method read_method(Value entry, const std::string& owner, std::vector<Setting> settings) {
        for (const Setting& setting : settings) {
            set_path(entry, setting.path, setting.value, diagnostics_);
        }
        Method method;
        method.prepare = experiment_.prepare;
        std::ranges::move(configurer_.configure_list(entry, "prepare", Kind::transform),
                          std::back_inserter(method.prepare));
        method.correctors = configurer_.configure_list(entry, "correctors", Kind::corrector);
        method.model = required_plugin(entry, "model", Kind::model, owner);
        method.trainer = required_plugin(entry, "trainer", Kind::trainer, owner);
        method.settings = std::move(settings);
        method.resolved = std::move(entry);
        return method;
    }

    /// `by` is the id of a listed metric, or a metric of its own.
    Criterion read_criterion(Value& map, std::string_view owner,
                             const std::vector<Configured>& own) {
        Criterion criterion;
        criterion.folds = integer_field(map, "folds", 0, 2, max_folds, diagnostics_);
        const Value* by = map.find("by");
        if (by == nullptr) {
            report_missing(map, "by", owner, "the metric to compare by");
            return criterion;
        }
        for (const std::vector<Configured>* list : {&std::as_const(experiment_.metrics), &own}) {
            const auto listed = std::ranges::find(*list, by->text, &Configured::id);
            if (by->is_scalar() && listed != list->end()) {
                criterion.by = *listed;
                criterion.by.position = by->position;
            }
        }
        if (criterion.by.description == nullptr) {
            criterion.by = required_plugin(map, "by", Kind::metric, owner);
        }
        if (criterion.by.plugin && criterion.by.traits.direction == Better::neither) {
            diagnostics_.error(criterion.by.position,
                               fmt::format("`{}` cannot choose, as neither a high nor a low value "
                                           "is better; use a likelihood or an error",
                                           criterion.by.id));
        }
        return criterion;
    }

    Combinations read_over(const Value& select) {
        const Value* over = given(select, "over");
        Combinations grid(over, "over", max_candidates, diagnostics_);
        const std::vector<std::string> parts{"prepare", "correctors", "model", "trainer"};
        for (const std::string& path : grid.paths()) {
            const std::string head = path.substr(0, path.find('.'));
            if (std::ranges::find(parts, head) == parts.end()) {
                diagnostics_.error(over->position,
                                   fmt::format("paths in `over` start at the estimator, and `{}` "
                                               "does not. {}",
                                               path, suggest(head, parts)));
                return {};
            }
        }
        return grid;
    }

    void read_start(Value& start, Estimator& estimator) {
        std::vector<std::string> earlier = estimator_names();
        earlier.pop_back();
        estimator.starts_from_estimator = std::ranges::find(earlier, start.text) != earlier.end();
        if (!estimator.starts_from_estimator) {
            const std::string path = configurer_.read_path(start);
            if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
                diagnostics_.expected(start, "start", "a saved model.h5, or an earlier estimator");
            }
            start = Value::of_text(path, start.position);
        }
        estimator.start = start;
    }

    [[nodiscard]] std::vector<std::string> estimator_names() const {
        std::vector<std::string> names(experiment_.estimators.size());
        std::ranges::transform(experiment_.estimators, names.begin(), &Estimator::name);
        return names;
    }

    /// Whether the key has the second of its two words. The first is its default, and is filled in.
    bool read_switch(Value& map, const std::string& key, const std::string& off,
                     const std::string& on) {
        const Value* word = given(map, key);
        if (word == nullptr) {
            map.set(key, Value::of_text(off));
            return false;
        }
        if (word->text != off && word->text != on) {
            diagnostics_.expected(*word, key, fmt::format("one of {}, {}", off, on));
        }
        return word->text == on;
    }

    void read_estimator(Value::Entry& named) {
        Value& entry = named.value;
        const std::string owner = fmt::format("the estimator `{}`", named.key);
        if (!is_identifier(named.key) || named.key == "plots") {
            diagnostics_.error(named.position,
                               fmt::format("`{}` cannot name an estimator's folder; use letters, "
                                           "digits, `_` and `-`, and not `plots`",
                                           named.key));
        }
        if (!entry.is_map()) {
            diagnostics_.expected(entry, named.key, "{model: ..., trainer: ...}");
            return;
        }
        diagnostics_.check_keys(
            entry,
            {"model", "trainer", "correctors", "select", "metrics", "prepare", "start", "about"},
            owner);
        Estimator& estimator = experiment_.estimators.emplace_back();
        estimator.name = named.key;
        estimator.position = named.position;
        estimator.about = text_field(entry, "about", diagnostics_);
        estimator.metrics = configurer_.configure_list(entry, "metrics", Kind::metric);
        if (!text_field(entry, "start", diagnostics_).empty()) {
            read_start(*entry.find("start"), estimator);
        }
        Combinations over;
        if (Value* select = optional_map(entry, "select", "{by: METRIC}")) {
            diagnostics_.check_keys(*select, {"by", "folds", "over", "patience"}, "`select`");
            estimator.select = read_criterion(*select, "`select`", estimator.metrics);
            estimator.patience =
                integer_field(*select, "patience", 0, 1, max_candidates, diagnostics_);
            over = read_over(*select);
        }
        Value bare = entry;
        bare.erase("select");
        for (std::size_t point = 0; point < over.size(); ++point) {
            estimator.candidates.push_back(read_method(bare, owner, over.at(point)));
        }
        for (const Value::Entry& part : estimator.candidates.front().resolved.entries) {
            entry.set(part.key, part.value);
        }
    }

    void read_requirements(const Value& require, Best& best) {
        for (const auto& [metric, position, bounds] : require.entries) {
            diagnostics_.check_keys(bounds, {"at_least", "at_most"}, "a requirement");
            if (bounds.entries.empty() ||
                !std::ranges::all_of(bounds.entries, [](const Value::Entry& bound) {
                    return bound.value.number().has_value();
                })) {
                diagnostics_.expected(bounds, metric, "{at_least: NUMBER, at_most: NUMBER}");
                continue;
            }
            const auto bound = [&](const char* key, double fallback) {
                return bounds.find(key) != nullptr ? *bounds.find(key)->number() : fallback;
            };
            best.requirements.push_back({.metric = metric,
                                         .position = position,
                                         .least = bound("at_least", -arma::datum::inf),
                                         .most = bound("at_most", arma::datum::inf)});
        }
    }

    void read_stand_ins(const Value& map, Best& best) {
        if (!best.chosen_only) {
            diagnostics_.error(map.position, "`outputs_from` goes with `outputs: chosen` only");
        }
        const std::vector<std::string> names = estimator_names();
        for (const Value::Entry& entry : map.entries) {
            if (std::ranges::find(names, entry.value.text) == names.end()) {
                diagnostics_.error(
                    entry.value.position,
                    fmt::format(
                        "`{}` is no estimator; name another, or set `outputs_from` to null. {}",
                        entry.value.text, suggest(entry.value.text, names)));
            }
            best.outputs_from[entry.key] = entry.value.text;
        }
    }

    void read_best(Value& entry) {
        diagnostics_.check_keys(entry,
                                {"by", "folds", "baseline", "outputs", "require", "rest", "unmet",
                                 "outputs_from", "saves"},
                                "`best`");
        Best& best = experiment_.best.emplace();
        if (const Value* by = entry.find("by"); by == nullptr || by->text != "first") {
            best.criterion = read_criterion(entry, "`best`", {});
        } else if (const Value* folds = given(entry, "folds")) {
            diagnostics_.error(folds->position, "`by: first` compares nothing; remove `folds`");
        }
        best.baseline = text_field(entry, "baseline", diagnostics_);
        const std::vector<std::string> names = estimator_names();
        if (!best.baseline.empty() && std::ranges::find(names, best.baseline) == names.end()) {
            diagnostics_.error(
                entry.find("baseline")->position,
                fmt::format("the baseline `{}` is no estimator; name another, or null. {}",
                            best.baseline, suggest(best.baseline, names)));
        }
        best.chosen_only = read_switch(entry, "outputs", "all", "chosen");
        best.skips_rest = read_switch(entry, "rest", "run", "skip");
        best.blocks_samples = read_switch(entry, "unmet", "warn", "block_samples");
        if (best.skips_rest && best.criterion) {
            diagnostics_.error(entry.find("rest")->position,
                               "`rest: skip` goes with `by: first` only");
        }
        if (const Value* stand_ins = optional_map(entry, "outputs_from", "{CHOSEN: ESTIMATOR}")) {
            read_stand_ins(*stand_ins, best);
        }
        if (const std::string saves = text_field(entry, "saves", diagnostics_); saves == "both") {
            best.saves_stand_in = true;
        } else if (!saves.empty() && saves != "chosen") {
            diagnostics_.error(entry.find("saves")->position, "`saves` takes `chosen` or `both`");
        }
        if (const Value* require = optional_map(entry, "require", "a map from metrics to bounds")) {
            read_requirements(*require, best);
        }
    }

    Configurer& configurer_;
    Diagnostics& diagnostics_;
    Experiment experiment_;
};

} // namespace

bool Method::sees_truth() const {
    return std::ranges::any_of(correctors, uses_truth) || uses_truth(trainer) || uses_truth(model);
}

bool Criterion::is_oracle() const {
    return uses_truth(by) || (folds == 0 && by.needs(HeldOut::capability));
}

double Criterion::merit(double value) const {
    if (std::isnan(value)) {
        return -std::numeric_limits<double>::infinity();
    }
    return by.traits.direction == Better::higher ? value : -value;
}

bool Estimator::is_oracle() const {
    return std::ranges::any_of(candidates, &Method::sees_truth) || (select && select->is_oracle());
}

bool Experiment::is_complete() const {
    const auto is_set = [](const std::optional<Criterion>& criterion) {
        return !criterion || criterion->by.plugin != nullptr;
    };
    return source.plugin && (!best || is_set(best->criterion)) &&
           std::ranges::all_of(estimators, [&](const Estimator& estimator) {
               const Method& method = estimator.candidates.front();
               return method.model.plugin && method.trainer.plugin && is_set(estimator.select);
           });
}

std::string Experiment::data_key() const {
    const Value* plan = resolved.find("test");
    const Value* listed = resolved.find("screens");
    return fmt::format("{}\n{}\n{}\n{}", seed, source.key(),
                       listed != nullptr ? to_inline_yaml(*listed) : "",
                       plan != nullptr ? to_inline_yaml(*plan) : "");
}

Experiment read_experiment(Value root, Configurer& configurer, Diagnostics& diagnostics) {
    return ExperimentReader(configurer, diagnostics).read(std::move(root));
}

} // namespace ebmlab::host
