#include "common/descent/stepped_run.hpp"

#include <chrono>

namespace ebmlab::descent {

SteppedRun::SteppedRun(const Options& options, SharedState start, const Objective& objective,
                       Context& context)
    : objective_(objective), state_(std::move(start)),
      parameters_(state_->as<Parameters>().parameters()),
      rule_(options.update, options.momentum, parameters_.n_elem),
      rates_{
          .decay = options.schedule, .initial_rate = options.learning_rate, .steps = options.steps},
      checkpoints_(options.checkpoints, options.steps) {
    const Samples& samples = objective.samples();
    if (options.batch || samples.has_rows()) {
        batches_.emplace(samples.rows(), options.batch.value_or(samples.rows().n_rows),
                         context.random("batches"));
    }
}

Step SteppedRun::advance(Context& context) {
    if (!std::exchange(started_, true) && checkpoints_.contains(0)) {
        return report(true);
    }
    // The clock decides only when the host hears of progress, never what is computed.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    while (!ending_) {
        update(context);
        ending_ = early_ending(context);
        if (!ending_ && done_ == rates_.steps) {
            ending_ = final_ending();
        }
        if (ending_ || checkpoints_.contains(done_)) {
            break;
        }
        if (std::chrono::steady_clock::now() > deadline) {
            return report(false);
        }
    }
    return report(true);
}

void SteppedRun::update(Context& context) {
    const arma::mat no_rows;
    const arma::vec towards = direction(batches_ ? batches_->at(done_, context) : no_rows, context);
    rule_.apply(parameters_, towards, rates_.rate(done_), done_ + 1);
    ++done_;
    move_to(std::move(parameters_));
}

void SteppedRun::move_to(arma::vec parameters) {
    parameters_ = std::move(parameters);
    try {
        if (!parameters_.is_finite()) {
            throw std::domain_error("the parameters overflowed");
        }
        state_ = state_->as<Parameters>().with_parameters(parameters_);
    } catch (const std::domain_error& error) {
        throw std::runtime_error(
            fmt::format("training diverged at step {}: {}; lower `learning_rate`, or "
                        "rescale data that have large values",
                        done_, error.what()));
    }
}

void SteppedRun::add_penalties(arma::vec& direction) const {
    if (objective_.penalties().empty()) {
        return;
    }
    const Parameters::Layout layout = state_->as<Parameters>().layout();
    const arma::mat couplings(parameters_.memptr(), layout.rows, layout.columns);
    arma::mat matrix_part(direction.memptr(), layout.rows, layout.columns, false, true);
    for (const auto& penalty : objective_.penalties()) {
        matrix_part -= penalty->gradient(couplings);
    }
}

Ending SteppedRun::final_ending() const {
    return {.converged = true, .reason = fmt::format("made its {} updates", done_)};
}

Step SteppedRun::report(bool measured) const {
    return {.checkpoint = measured ? state_ : nullptr,
            .time = rates_.time(done_),
            .progress =
                ending_ ? 1.0 : static_cast<double>(done_) / static_cast<double>(rates_.steps),
            .ending = ending_};
}

void SteppedRun::save(Archive& archive) const {
    archive.put_version(1);
    archive.put_vector("parameters", parameters_);
    archive.put_number("updates", static_cast<double>(done_));
    archive.put_number("started", started_ ? 1.0 : 0.0);
    if (ending_) {
        archive.put_number("converged", ending_->converged ? 1.0 : 0.0);
        archive.put("reason", ending_->reason);
    }
    rule_.save(archive);
}

void SteppedRun::restore(const Archive& archive) {
    archive.require_version(1);
    const double updates = archive.number("updates");
    if (std::isnan(updates) || updates < 0.0 || updates > static_cast<double>(rates_.steps)) {
        throw InputError(fmt::format("the saved run made {} updates, and this one has {} steps",
                                     updates, rates_.steps));
    }
    done_ = static_cast<std::size_t>(updates);
    started_ = archive.number("started") != 0.0;
    if (archive.has("reason")) {
        ending_ = {.converged = archive.number("converged") != 0.0,
                   .reason = archive.text("reason")};
    }
    rule_.restore(archive);
    move_to(archive.vector("parameters", parameters_.n_elem));
}

} // namespace ebmlab::descent
