#include "engine/training.hpp"

#include "engine/admission.hpp"
#include "engine/correction.hpp"
#include "engine/footprint.hpp"
#include "engine/gap_filling.hpp"
#include "engine/plainer_rows.hpp"
#include "engine/training_archive.hpp"

namespace ebmlab::host {
namespace {

using Clock = std::chrono::steady_clock;
constexpr double none = std::numeric_limits<double>::quiet_NaN();

class Loop {
public:
    explicit Loop(const TrainingPlan& plan)
        : plan_(plan), method_(*plan.method), model_(method_.model.as<Model>()),
          data_(plan.partition->prepared(method_.prepare, model_.domain())),
          context_(plan.partition->runtime(), plan.partition->key(), plan.estimator) {}

    /// `rows` are those of the partition's prepared rows that the method starts from.
    Training run(SharedSamples Prepared::* rows) {
        context_.check_cancelled();
        const std::size_t width = data_.train->width();
        context_.require_memory(memory_to_train(model_, *data_.train),
                                fmt::format("the matrices of {} variables", width));
        start_ = plan_.start ? plan_.start(data_) : nullptr;
        const SharedSamples filled =
            fill_gaps(method_, *plan_.partition, data_, data_.*rows, start_);
        for (const Configured* plugin : {&method_.model, &method_.trainer}) {
            require_accepted(*plugin, filled->features(), registry());
        }
        training_.fit = {.model = method_.model.share<Model>(),
                         .objective = make_objective(method_, filled, data_, registry(), context_),
                         .state = nullptr,
                         .test = data_.test,
                         .truth = data_.truth,
                         .given_rows = data_.given};
        const bool is_saved = plan_.save_point && method_.trainer.traits.resumes;
        const Archive saved = is_saved ? plan_.save_point->store->recall_training(
                                             plan_.save_point->trial, plan_.save_point->name)
                                       : Archive{};
        ended_ = saved.has("times") && restore_training(saved, plan_.estimator, training_);
        if (!ended_) {
            advance_to_end(saved, is_saved);
        }
        measure(training_.fit, training_.kept, true);
        add_notices(training_.notices, context_.notices());
        return std::move(training_);
    }

private:
    [[nodiscard]] const Runtime& runtime() const { return plan_.partition->runtime(); }
    [[nodiscard]] const Registry& registry() const { return runtime().registry(); }

    void advance_to_end(const Archive& saved, bool is_saved) {
        const auto started = Clock::now();
        const Problem problem{
            .model = model_, .objective = *training_.fit.objective, .start = start_};
        std::unique_ptr<Run> run;
        in_name_of(method_.trainer, registry(),
                   [&] { run = method_.trainer.as<Trainer>().start(problem, context_); });
        if (saved.has("times")) {
            run->restore(saved.group("run"));
        }
        auto last_save = started;
        TrainingPace pace(plan_.progress);
        while (!ended_) {
            record(pace.advance(*run, context_));
            const bool is_due = is_saved && Clock::now() - (ended_ ? started : last_save) >=
                                                *plan_.save_point->store->save_interval();
            if (is_due || (is_saved && runtime().is_cancelled())) {
                save(*run);
                last_save = Clock::now();
            }
            context_.check_cancelled();
        }
    }

    void record(const Step& step) {
        if (step.checkpoint) {
            Fit fit = training_.fit;
            fit.state = model_.finish(step.checkpoint, *fit.objective);
            fit.time = step.time;
            const std::size_t index = training_.times.size();
            training_.times.push_back(step.time);
            if (plan_.criterion != nullptr) {
                training_.scores.push_back(score(*plan_.criterion, fit, registry(), context_));
            }
            measure(fit, index, false);
            if (is_to_keep(index)) {
                training_.kept = index;
                training_.fit = std::move(fit);
            }
            ended_ = plan_.metrics == nullptr && plan_.keep == index;
        }
        if (step.ending) {
            if (!training_.fit.state) {
                throw std::logic_error("the trainer ended without a checkpoint");
            }
            training_.ending = *step.ending;
            ended_ = true;
        }
    }

    [[nodiscard]] bool is_to_keep(std::size_t index) const {
        if (plan_.keep) {
            return index <= *plan_.keep;
        }
        return index == 0 || plan_.criterion == nullptr ||
               plan_.criterion->merit(training_.scores[index]) >
                   plan_.criterion->merit(training_.scores[training_.kept]);
    }

    void measure(const Fit& fit, std::size_t checkpoint, bool kept_only) {
        for (std::size_t i = 0; plan_.metrics != nullptr && i < plan_.metrics->size(); ++i) {
            const Configured& metric = (*plan_.metrics)[i];
            if (metric.kept_only != kept_only) {
                continue;
            }
            try {
                admit(metric, fit, registry());
                work_on_fit(metric, fit, context_, [&](const Fit& seen) {
                    add_readings(metric.as<Metric>().measure(seen, context_), checkpoint, i);
                });
            } catch (const Skipped& reason) {
                context_.add_notice(left_out_notice(metric.id, plan_.estimator, reason.what()));
            }
        }
    }

    void add_readings(const Measurement& measurement, std::size_t checkpoint, std::size_t metric) {
        const auto& [values, errors, first_index] = measurement;
        for (std::size_t i = 0; i < values.n_elem; ++i) {
            training_.readings.push_back(
                {.checkpoint = static_cast<double>(checkpoint),
                 .metric = static_cast<double>(metric),
                 .index = first_index ? static_cast<double>(*first_index + i) : none,
                 .value = values[i],
                 .error = errors.empty() ? none : errors(i)});
        }
    }

    void save(const Run& run) const {
        if (const Archive saved = archive_of_training(training_, context_.notices(), run, ended_);
            !saved.entries().empty()) {
            plan_.save_point->store->keep_training(plan_.save_point->trial, plan_.save_point->name,
                                                   saved);
        }
    }

    const TrainingPlan& plan_;
    const Method& method_;
    const Model& model_;
    const Prepared& data_;
    HostContext context_;
    SharedState start_;
    Training training_;
    bool ended_ = false;
};

} // namespace

Training train(const TrainingPlan& plan) {
    try {
        return Loop(plan).run(&Prepared::train);
    } catch (const Unaccepted& refusal) {
        const Method& method = *plan.method;
        const Prepared& data =
            plan.partition->prepared(method.prepare, method.model.as<Model>().domain());
        if (!includes(refusal.features(), RowFeatures::weights) ||
            !has_only_added_weights(*data.train, *data.plain)) {
            throw;
        }
        Training training = Loop(plan).run(&Prepared::plain);
        training.notices.push_back({.warning = false,
                                    .estimator = plan.estimator,
                                    .text = unweighted_words(refusal.plugin())});
        return training;
    }
}

double score(const Criterion& criterion, const Fit& fit, const Registry& registry,
             Context& context) {
    admit(criterion.by, fit, registry);
    Measurement measurement;
    work_on_fit(criterion.by, fit, context, [&](const Fit& seen) {
        measurement = criterion.by.as<Metric>().measure(seen, context);
    });
    if (measurement.values.n_elem != 1) {
        throw InputError(
            fmt::format("{}: `{}` gives {} values, and a choice needs one; use another "
                        "metric",
                        criterion.by.position.str(), criterion.by.id, measurement.values.n_elem));
    }
    return measurement.values[0];
}

} // namespace ebmlab::host
