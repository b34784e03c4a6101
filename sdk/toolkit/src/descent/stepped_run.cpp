#include <ebmlab/toolkit/stepped_run.hpp>

#include "descent/batches.hpp"
#include "descent/schedules.hpp"
#include "descent/update_rule.hpp"

#include <ebmlab/capabilities/completion.hpp>

#include <chrono>

namespace ebmlab::toolkit {

struct SteppedRun::Parts {
    Parts(const StepOptions& options, SharedState start, const Objective& target)
        : objective(target), state(std::move(start)),
          parameters(state->as<Parameters>().parameters()),
          rule(options.update, options.momentum, parameters.n_elem),
          rates{.decay = options.schedule,
                .initial_rate = options.learning_rate,
                .steps = options.steps},
          checkpoints(options.checkpoints, options.steps) {}

    const Objective& objective;
    SharedState state;
    arma::vec parameters;
    UpdateRule rule;
    RateSchedule rates;
    CheckpointSchedule checkpoints;
    std::optional<Batches> batches;
    std::size_t done = 0;
    /// The multiple of the scheduled rate that is used, and the time that this has gained so far.
    double pace = 1.0;
    double gained_time = 0.0;
    bool started = false;
    std::optional<Ending> ending;
};

SteppedRun::SteppedRun(const StepOptions& options, SharedState start, const Objective& objective,
                       Context& context)
    : parts_(std::make_unique<Parts>(options, std::move(start), objective)) {
    const Samples& samples = objective.samples().evened();
    if (options.batch || samples.has_rows()) {
        const bool fills_gaps = options.batch && state().find<Completion>() != nullptr;
        const arma::mat& rows = samples.rows(fills_gaps ? RowFeatures::gaps : RowFeatures::none);
        parts_->batches.emplace(rows, options.batch.value_or(rows.n_rows),
                                context.random("batches"));
    }
}

SteppedRun::~SteppedRun() = default;

const State& SteppedRun::state() const {
    return *parts_->state;
}

const arma::vec& SteppedRun::parameters() const {
    return parts_->parameters;
}

const Objective& SteppedRun::objective() const {
    return parts_->objective;
}

std::size_t SteppedRun::done() const {
    return parts_->done;
}

double SteppedRun::rate_after(std::size_t updates) const {
    return parts_->rates.rate(updates);
}

Step SteppedRun::advance(Context& context) {
    if (!std::exchange(parts_->started, true) && parts_->checkpoints.contains(0)) {
        return report(true);
    }
    // The clock decides only when the host hears of progress, never what is computed.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    while (!parts_->ending) {
        update(context);
        parts_->ending = early_ending(context);
        if (!parts_->ending && parts_->done == parts_->rates.steps) {
            parts_->ending = final_ending();
        }
        if (parts_->ending || parts_->checkpoints.contains(parts_->done)) {
            break;
        }
        if (std::chrono::steady_clock::now() > deadline) {
            return report(false);
        }
    }
    return report(true);
}

void SteppedRun::update(Context& context) {
    arma::mat own;
    const arma::mat* batch = parts_->batches ? &parts_->batches->at(parts_->done, context) : &own;
    if (const arma::uchar_mat& observed = objective().samples().evened().sampling().observed;
        !observed.empty()) {
        const arma::uvec& chosen = parts_->batches->chosen();
        own = *batch;
        state().as<Completion>().draw_gaps(
            own, chosen.empty() ? observed : arma::uchar_mat(observed.rows(chosen)),
            context.random("gaps").fork(parts_->done));
        batch = &own;
    }
    const arma::vec towards = direction(*batch, context);
    const double rate = parts_->rates.rate(parts_->done);
    parts_->rule.apply(parts_->parameters, towards, parts_->pace * rate, parts_->done + 1);
    parts_->gained_time += (parts_->pace - 1.0) * rate;
    ++parts_->done;
    move_to(std::move(parts_->parameters));
}

void SteppedRun::scale_rate(double factor, double ceiling) {
    parts_->pace = std::min(parts_->pace * factor, ceiling);
}

SharedState SteppedRun::checkpoint() const {
    return parts_->state;
}

void SteppedRun::move_to(arma::vec parameters) {
    parts_->parameters = std::move(parameters);
    try {
        // The product is the quicker test, and nearly always enough.
        if (!std::isfinite(arma::dot(parts_->parameters, parts_->parameters)) &&
            !parts_->parameters.is_finite()) {
            throw std::domain_error("the parameters overflowed");
        }
        parts_->state = state().as<Parameters>().with_parameters(parts_->parameters);
    } catch (const std::domain_error& error) {
        throw std::runtime_error(
            fmt::format("training diverged at step {}: {}; lower `learning_rate`, or "
                        "rescale data that have large values",
                        parts_->done, error.what()));
    }
}

void SteppedRun::add_penalties(arma::vec& direction) const {
    if (objective().penalties().empty()) {
        return;
    }
    const Parameters::Layout layout = state().as<Parameters>().layout();
    const arma::mat couplings(parts_->parameters.memptr(), layout.rows, layout.columns);
    arma::mat matrix_part(direction.memptr(), layout.rows, layout.columns, false, true);
    for (const auto& penalty : objective().penalties()) {
        matrix_part -= penalty->gradient(couplings);
    }
}

Ending SteppedRun::final_ending() const {
    return {.converged = true, .reason = fmt::format("made its {} updates", parts_->done)};
}

Step SteppedRun::report(bool measured) const {
    return {.checkpoint = measured ? checkpoint() : nullptr,
            .time = parts_->rates.time(parts_->done) + parts_->gained_time,
            .progress = parts_->ending ? 1.0
                                       : static_cast<double>(parts_->done) /
                                             static_cast<double>(parts_->rates.steps),
            .ending = parts_->ending};
}

void SteppedRun::save(Archive& archive) const {
    archive.put_version(1);
    archive.put_vector("parameters", parts_->parameters);
    archive.put_number("updates", static_cast<double>(parts_->done));
    archive.put_number("pace", parts_->pace);
    archive.put_number("gained_time", parts_->gained_time);
    archive.put_number("started", parts_->started ? 1.0 : 0.0);
    if (parts_->ending) {
        archive.put_number("converged", parts_->ending->converged ? 1.0 : 0.0);
        archive.put("reason", parts_->ending->reason);
    }
    parts_->rule.save(archive);
}

void SteppedRun::restore(const Archive& archive) {
    archive.require_version(1);
    const double updates = archive.number("updates");
    if (std::isnan(updates) || updates < 0.0 ||
        updates > static_cast<double>(parts_->rates.steps)) {
        throw InputError(fmt::format("the saved run made {} updates, and this one has {} steps",
                                     updates, parts_->rates.steps));
    }
    parts_->done = static_cast<std::size_t>(updates);
    parts_->pace = archive.number("pace");
    parts_->gained_time = archive.number("gained_time");
    parts_->started = archive.number("started") != 0.0;
    if (archive.has("reason")) {
        parts_->ending = {.converged = archive.number("converged") != 0.0,
                          .reason = archive.text("reason")};
    }
    parts_->rule.restore(archive);
    move_to(archive.vector("parameters", parts_->parameters.n_elem));
}

} // namespace ebmlab::toolkit
