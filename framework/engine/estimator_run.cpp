#include "engine/estimator_run.hpp"

namespace ebmlab::host {
namespace {

/// What is kept of a training that only serves a comparison.
struct Scored {
    std::vector<double> times;
    std::vector<double> scores;
    std::optional<Setback> setback;
};

/// One contender per checkpoint. A fold that ended sooner stays at its last score.
std::vector<Contender> contenders_of(const Method& method, std::span<const Scored> folds) {
    const std::vector<double>& times = std::ranges::max_element(folds, {}, [](const Scored& fold) {
                                           return fold.times.size();
                                       })->times;
    std::vector<Contender> contenders;
    for (std::size_t checkpoint = 0; checkpoint < times.size(); ++checkpoint) {
        arma::vec values(folds.size());
        std::ranges::transform(folds, values.begin(), [&](const Scored& fold) {
            return fold.scores[std::min(checkpoint, fold.scores.size() - 1)];
        });
        contenders.push_back(
            {.method = &method,
             .time = std::isfinite(times[checkpoint]) ? times[checkpoint] : arma::datum::nan,
             .scores = {std::move(values)}});
    }
    return contenders;
}

/// How the candidates along the last key of `over` have fared so far.
struct Walk {
    std::optional<FoldScores> leader;
    std::size_t behind_in_a_row = 0;

    /// A candidate counts by its best checkpoint.
    void add(const std::vector<Contender>& checkpoints, const Criterion& criterion) {
        const auto best = find_winner(checkpoints, criterion);
        if (!best) {
            return;
        }
        const FoldScores& scores = checkpoints[*best].scores;
        behind_in_a_row =
            leader && scores.is_clearly_behind(*leader, criterion) ? behind_in_a_row + 1 : 0;
        if (!leader || criterion.merit(scores.mean()) > criterion.merit(leader->mean())) {
            leader = scores;
        }
    }
};

bool starts_a_walk(const Method& candidate) {
    return candidate.settings.empty() || candidate.settings.back().place == 0;
}

std::size_t require_winner(const std::vector<Contender>& contenders, const Criterion& criterion) {
    if (const auto winner = find_winner(contenders, criterion)) {
        return *winner;
    }
    throw Skipped(fmt::format("`{}` is not finite for any candidate", criterion.by.id));
}

bool is_same(const Criterion& one, const Criterion& other) {
    return one.folds == other.folds && one.by.key() == other.by.key();
}

void require_same_space(const Prepared& data, const Preparation& other, const Method& method,
                        const Configured& other_model, const Value& start) {
    if (other_model.description != method.model.description ||
        other.output().names != data.train->variables().names) {
        throw InputError(fmt::format(
            "{}: cannot start from `{}`, a `{}` of {} variables: this is a "
            "`{}` of {}, and the model and its columns must be the same",
            start.position.str(), start.text, other_model.description->name,
            other.output().names.size(), method.model.description->name, data.train->width()));
    }
    if (!other.is_made_of(method.prepare)) {
        throw InputError(
            fmt::format("{}: cannot start from `{}`, which was fitted after other transforms; "
                        "give `prepare` the same ones",
                        start.position.str(), start.text));
    }
}

} // namespace

bool EstimatorRun::is_oracle() const {
    return estimator_.is_oracle() || (origin_ != nullptr && origin_->is_oracle());
}

double EstimatorRun::count_trainings(const Estimator& estimator, const std::optional<Best>& best) {
    const std::size_t folds = estimator.select ? estimator.select->folds : 0;
    const std::size_t candidates = estimator.candidates.size();
    const std::size_t whole = candidates > 1 ? candidates : 0;
    std::size_t count = 1 + (folds > 0 ? candidates * folds : whole);
    if (best && best->criterion && (folds == 0 || !is_same(*estimator.select, *best->criterion))) {
        count += best->criterion->folds * (1 + (folds > 0 ? 0 : whole));
    }
    return static_cast<double>(count);
}

void EstimatorRun::execute() {
    const auto started = std::chrono::steady_clock::now();
    setback_ = attempt([&] { fit(); });
    const std::optional<Best>& best = setting_.experiment.best;
    if (!setback_ && best && best->criterion) {
        if (const auto setback = attempt([&] { best_scores_ = score_for(*best->criterion); })) {
            say(setback->failed,
                fmt::format("It is not ranked, as it could not be scored{}: {}.",
                            best->criterion->folds > 0 ? " in every fold" : "", setback->reason));
        }
    }
    seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

TrainingPlan EstimatorRun::plan(const Method& method, const Partition& partition,
                                const std::string& purpose) const {
    TrainingPlan plan{.method = &method, .partition = &partition, .estimator = estimator_.name};
    if (estimator_.start) {
        plan.start = [this, &method, &partition](const Prepared& data) {
            return start_state(method, partition, data);
        };
    }
    if (!purpose.empty()) {
        plan.progress = &setting_.progress;
    }
    if (!purpose.empty() && setting_.store.save_interval()) {
        plan.save_point = {.store = &setting_.store,
                           .trial = setting_.trial,
                           .name = fmt::format("{}.{}", estimator_.name, purpose)};
    }
    return plan;
}

SharedState EstimatorRun::start_state(const Method& method, const Partition& partition,
                                      const Prepared& data) const {
    if (origin_ == nullptr) {
        const FittedModel& saved = setting_.start_models.at(estimator_.start->text);
        require_same_space(data, saved.preparation(), method, saved.plugin(), *estimator_.start);
        return saved.state();
    }
    if (origin_->setback_) {
        throw Skipped(
            fmt::format("`{}`, which it starts from, has no fit", estimator_.start->text));
    }
    const Method& other = origin_->method();
    require_same_space(
        data, *partition.prepared(other.prepare, other.model.as<Model>().domain()).preparation,
        method, other.model, *estimator_.start);
    // A fold must not start from a fit that has seen its held-out rows.
    return &partition == &setting_.data ? origin_->training_.fit.state
                                        : origin_->refit(partition).state;
}

std::vector<const Partition*> EstimatorRun::folds(std::size_t count) const {
    if (count == 0) {
        return {&setting_.data};
    }
    std::vector<const Partition*> partitions;
    for (const Partition& fold : setting_.data.folds(count)) {
        partitions.push_back(&fold);
    }
    return partitions;
}

EstimatorRun::Choice EstimatorRun::choose(const std::vector<const Partition*>& partitions,
                                          const std::string& purpose) const {
    const std::vector<Method>& candidates = estimator_.candidates;
    const std::size_t width = partitions.size();
    std::vector<Scored> grid(candidates.size() * width);
    const auto score_candidates = [&](std::size_t first, std::size_t count) {
        setting_.data.runtime().parallel_for(count * width, [&](std::size_t offset) {
            const std::size_t i = (first * width) + offset;
            grid[i].setback = attempt([&] {
                TrainingPlan task = plan(candidates[i / width], *partitions[i % width],
                                         fmt::format("{}-{}", purpose, i));
                task.criterion = &*estimator_.select;
                Training training = train(task);
                grid[i].times = std::move(training.times);
                grid[i].scores = std::move(training.scores);
            });
        });
    };
    if (estimator_.patience == 0) {
        score_candidates(0, candidates.size());
    }

    Choice choice;
    std::vector<Setback> setbacks;
    Walk walk;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        if (estimator_.patience > 0) {
            walk = starts_a_walk(candidates[i]) ? Walk{} : walk;
            if (walk.behind_in_a_row == estimator_.patience) {
                setting_.progress.advance(static_cast<double>(width));
                continue;
            }
            score_candidates(i, 1);
        }
        const auto row = std::span<const Scored>(grid).subspan(i * width, width);
        const auto bad = std::ranges::find_if(row, [](const Scored& s) { return !!s.setback; });
        if (bad != row.end()) {
            setbacks.push_back(*bad->setback);
            continue;
        }
        std::vector<Contender> checkpoints = contenders_of(candidates[i], row);
        walk.add(checkpoints, *estimator_.select);
        std::ranges::move(checkpoints, std::back_inserter(choice.contenders));
    }
    if (choice.contenders.empty()) {
        setbacks.front().reason.insert(0, width > 1 ? "in a fold, " : "");
        setbacks.front().raise();
    }
    if (!setbacks.empty()) {
        choice.notices.push_back(
            {.warning = false,
             .estimator = estimator_.name,
             .text = fmt::format("{} of its {} candidates are not ranked. For the first: {}.",
                                 setbacks.size(), candidates.size(), setbacks.front().reason)});
    }
    choice.chosen = require_winner(choice.contenders, *estimator_.select);
    choice.method = choice.contenders[choice.chosen].method;
    const auto first = std::ranges::find(choice.contenders, choice.method, &Contender::method);
    choice.checkpoint = choice.chosen - static_cast<std::size_t>(first - choice.contenders.begin());
    return choice;
}

void EstimatorRun::fit() {
    const std::optional<Criterion>& select = estimator_.select;
    // With one candidate and no folds, the final run itself finds its best checkpoint.
    const bool chooses_first = select && (select->folds > 0 || estimator_.candidates.size() > 1);
    choice_.method = &estimator_.candidates.front();
    add_notices(
        notices_,
        setting_.data.prepared(method().prepare, method().model.as<Model>().domain()).notices);
    if (chooses_first) {
        choice_ = choose(folds(select->folds), "select");
        add_notices(notices_, choice_.notices);
    }
    TrainingPlan task = plan(method(), setting_.data, "final");
    task.metrics = &estimator_.metrics;
    task.keep = choice_.checkpoint;
    task.criterion = select && select->folds == 0 ? &*select : nullptr;
    training_ = train(task);
    add_notices(notices_, training_.notices);
    if (select && !chooses_first) {
        const Scored own{.times = training_.times, .scores = training_.scores, .setback = {}};
        choice_.contenders = contenders_of(method(), {&own, 1});
        choice_.chosen = require_winner(choice_.contenders, *select);
        choice_.checkpoint = choice_.chosen;
    }
    if (select) {
        notice_edges();
    }
}

void EstimatorRun::notice_edges() {
    // Where the next value scores the very same, the setting has ceased to matter.
    const bool is_level =
        chosen() + 1 < contenders().size() && contenders()[chosen() + 1].method != &method() &&
        method().settings.size() == 1 &&
        contenders()[chosen() + 1].scores.mean() == contenders()[chosen()].scores.mean();
    for (const Setting& setting : method().settings) {
        if (setting.at_edge && !is_level) {
            say(false, fmt::format("The chosen {}, {:.3g}, is at the edge of its grid; a better "
                                   "value may lie beyond it.",
                                   setting.path, *setting.value.number()));
        }
    }
    const auto count =
        static_cast<std::size_t>(std::ranges::count(contenders(), &method(), &Contender::method));
    if (count >= 3 && (*choice_.checkpoint == 0 || *choice_.checkpoint + 1 == count)) {
        say(false, fmt::format("The chosen time, {:.3g}, is at the edge of its grid; a better one "
                               "may lie {} it.",
                               training_.fit.time, *choice_.checkpoint == 0 ? "before" : "after"));
    }
}

FoldScores EstimatorRun::score_for(const Criterion& criterion) const {
    const std::optional<Criterion>& select = estimator_.select;
    if (select && is_same(*select, criterion)) {
        return contenders()[chosen()].scores;
    }
    const std::vector<const Partition*> partitions = folds(criterion.folds);
    const Registry& registry = setting_.data.runtime().registry();
    FoldScores scores{arma::vec(partitions.size())};
    setting_.data.runtime().parallel_for(partitions.size(), [&](std::size_t i) {
        const Partition& partition = *partitions[i];
        HostContext context(partition.runtime(), partition.key());
        if (criterion.folds == 0) {
            scores.values[i] = score(criterion, training_.fit, registry, context);
            return;
        }
        const std::string purpose = fmt::format("best-{}", i);
        TrainingPlan task = plan(method(), partition, purpose);
        if (select && select->folds > 0) {
            task.keep = choice_.checkpoint;
        } else if (select) {
            // A choice that needs no folds is part of the estimator, and is made again in each.
            if (estimator_.candidates.size() > 1) {
                task = plan(*choose({&partition}, purpose).method, partition, purpose);
            }
            task.criterion = &*select;
        }
        scores.values[i] = score(criterion, train(task).fit, registry, context);
    });
    return scores;
}

Fit EstimatorRun::refit(const Partition& partition) const {
    TrainingPlan task = plan(method(), partition, "");
    task.keep = choice_.checkpoint;
    return train(task).fit;
}

void EstimatorRun::say(bool warning, std::string text) {
    notices_.push_back({.warning = warning, .estimator = estimator_.name, .text = std::move(text)});
}

} // namespace ebmlab::host
