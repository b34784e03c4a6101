#include "run/training.hpp"

#include "pipeline/matching.hpp"
#include "run/attempt.hpp"
#include "storage/hdf5_archive.hpp"

#include <ebmlab/corrector.hpp>

namespace ebmlab::host {
namespace {

using Clock = std::chrono::steady_clock;
constexpr double none = std::numeric_limits<double>::quiet_NaN();

std::shared_ptr<const Objective> make_objective(const Method& method, const Prepared& data,
                                                Context& context) {
    const auto objective =
        std::make_shared<Objective>(data.train, method.sees_truth() ? *data.truth : Truth{});
    for (const Configured& corrector : method.correctors) {
        require_known(corrector, *data.truth, data.test);
        const Moments* moments = &objective->moments();
        const std::size_t penalties = objective->penalties().size();
        corrector.as<Corrector>().apply(*objective, context);
        // Validation has covered correctors that declare what they change.
        if ((&objective->moments() != moments && !reads(method, Part::moments)) ||
            (objective->penalties().size() != penalties && !reads(method, Part::penalties))) {
            throw InputError(
                fmt::format("{}: `{}` would have no effect: `{}` does not read what it "
                            "changes; remove it, or use another trainer",
                            corrector.position.str(), corrector.id, method.trainer.id));
        }
    }
    return objective;
}

class Loop {
public:
    explicit Loop(const TrainingPlan& plan)
        : plan_(plan), method_(*plan.method), model_(method_.model.as<Model>()),
          data_(plan.partition->prepared(method_.prepare, model_.domain())),
          context_(plan.partition->machine(), plan.partition->key(), plan.estimator) {}

    Training run() {
        context_.check_cancelled();
        const std::size_t width = data_.train->width();
        context_.require_memory(model_.memory(width),
                                fmt::format("the matrices of {} variables", width));
        training_.fit = {.model = method_.model.share<Model>(),
                         .objective = make_objective(method_, data_, context_),
                         .state = nullptr,
                         .test = data_.test,
                         .truth = data_.truth};
        const bool is_saved = plan_.save_point && method_.trainer.traits.resumes;
        const Archive saved = is_saved ? read_save_point() : Archive{};
        if (saved.has("times")) {
            restore_record(saved);
        }
        if (!ended_) {
            advance_to_end(saved, is_saved);
        }
        measure(training_.fit, training_.kept, true);
        add_notices(training_.notices, context_.notices());
        return std::move(training_);
    }

private:
    void advance_to_end(const Archive& saved, bool is_saved) {
        const auto started = Clock::now();
        const std::unique_ptr<Run> run = method_.trainer.as<Trainer>().start(
            {.model = model_,
             .objective = *training_.fit.objective,
             .start = plan_.start ? plan_.start(data_) : nullptr},
            context_);
        if (saved.has("times")) {
            run->restore(saved.group("run"));
        }
        auto last_save = started;
        double progress = 0.0;
        while (!ended_) {
            const Step step = run->advance(context_);
            record(step);
            if (plan_.progress != nullptr) {
                plan_.progress->advance(step.progress - std::exchange(progress, step.progress));
            }
            const bool is_due = is_saved && Clock::now() - (ended_ ? started : last_save) >=
                                                plan_.save_point->interval;
            if (is_due || (is_saved && is_cancelled())) {
                save(*run);
                last_save = Clock::now();
            }
            context_.check_cancelled();
        }
    }

    void record(const Step& step) {
        if (step.checkpoint) {
            Fit fit = training_.fit;
            fit.state = step.checkpoint;
            fit.time = step.time;
            const std::size_t index = training_.times.size();
            training_.times.push_back(step.time);
            if (plan_.criterion != nullptr) {
                training_.scores.push_back(score(*plan_.criterion, fit, context_));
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
                require_known(metric, *fit.truth, fit.test);
                add_readings(metric.as<Metric>().measure(fit, context_), checkpoint, i);
            } catch (const Skipped& reason) {
                context_.notice(left_out_words(metric.id) + reason.what() + '.');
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

    [[nodiscard]] Archive read_save_point() const {
        try {
            return std::filesystem::exists(plan_.save_point->file)
                       ? read_archive(plan_.save_point->file)
                       : Archive{};
        } catch (const InputError&) {
            // Damaged by a power cut: training from the start gives the same result.
            return {};
        }
    }

    void save(const Run& run) const {
        Archive archive;
        Archive part;
        run.save(part);
        if (part.entries().empty() && !ended_) {
            // It could not be restored to where its checkpoints have got.
            return;
        }
        archive.put_group("run", part);
        if (training_.fit.state) {
            training_.fit.state->save(part = {});
            archive.put_group("kept", part);
            archive.put_number("kept_index", static_cast<double>(training_.kept));
        }
        archive.put_vector("times", training_.times);
        archive.put_vector("scores", training_.scores);
        arma::mat readings(5, training_.readings.size());
        for (std::size_t i = 0; i < readings.n_cols; ++i) {
            const Reading& r = training_.readings[i];
            readings.col(i) = arma::vec{r.checkpoint, r.metric, r.index, r.value, r.error};
        }
        archive.put_matrix("readings", std::move(readings));
        std::vector<Notice> notices = training_.notices;
        add_notices(notices, context_.notices());
        Archive::Texts texts;
        Archive::Words warnings;
        for (const Notice& notice : notices) {
            texts.push_back(notice.text);
            warnings.push_back(notice.warning ? 1 : 0);
        }
        archive.put("notices", texts);
        archive.put("warnings", warnings);
        if (ended_) {
            archive.put_number("converged", training_.ending.converged ? 1.0 : 0.0);
            archive.put("reason", training_.ending.reason);
        }
        write_archive(plan_.save_point->file, archive);
    }

    void restore_record(const Archive& saved) {
        training_.times = arma::conv_to<std::vector<double>>::from(saved.vector("times"));
        training_.scores = arma::conv_to<std::vector<double>>::from(saved.vector("scores"));
        saved.matrix("readings").each_col([&](const arma::vec& r) {
            training_.readings.push_back(
                {.checkpoint = r(0), .metric = r(1), .index = r(2), .value = r(3), .error = r(4)});
        });
        if (saved.has("kept_index")) {
            training_.kept = static_cast<std::size_t>(saved.number("kept_index"));
            training_.fit.state = model_.load(saved.group("kept"), data_.train->width());
            training_.fit.time = training_.times.at(training_.kept);
        }
        for (std::size_t i = 0; i < saved.texts("notices").size(); ++i) {
            training_.notices.push_back({.warning = saved.words("warnings").at(i) != 0,
                                         .estimator = plan_.estimator,
                                         .text = saved.texts("notices")[i]});
        }
        ended_ = saved.has("converged");
        if (ended_) {
            training_.ending = {.converged = saved.number("converged") != 0.0,
                                .reason = saved.text("reason")};
        }
    }

    const TrainingPlan& plan_;
    const Method& method_;
    const Model& model_;
    const Prepared& data_;
    HostContext context_;
    Training training_;
    bool ended_ = false;
};

} // namespace

Training train(const TrainingPlan& plan) {
    return Loop(plan).run();
}

void require_known(const Configured& plugin, const Truth& truth, const SharedSamples& test) {
    const std::array<std::pair<Capability, bool>, 5> parts{{
        {TrueCouplings::capability, truth.couplings != nullptr},
        {TrueEdges::capability, truth.edges != nullptr},
        {TruePatterns::capability, truth.patterns != nullptr},
        {Population::capability, truth.population != nullptr},
        {HeldOut::capability, test != nullptr},
    }};
    for (const auto& [capability, is_known] : parts) {
        if (!is_known && plugin.needs(capability)) {
            throw Skipped(fmt::format("it needs {}, and what the source gives does not hold for "
                                      "this model after these transforms",
                                      capability.meaning));
        }
    }
}

double score(const Criterion& criterion, const Fit& fit, Context& context) {
    require_known(criterion.by, *fit.truth, fit.test);
    const Measurement measurement = criterion.by.as<Metric>().measure(fit, context);
    if (measurement.values.n_elem != 1) {
        throw InputError(
            fmt::format("{}: `{}` gives {} values, and a choice needs one; use another "
                        "metric",
                        criterion.by.position.str(), criterion.by.id, measurement.values.n_elem));
    }
    return measurement.values[0];
}

} // namespace ebmlab::host
