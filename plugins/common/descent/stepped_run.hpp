#pragma once

#include "common/descent/batches.hpp"
#include "common/descent/options.hpp"

#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/trainer.hpp>

namespace ebmlab::descent {

/// A run that moves a state's Parameters step by step. It owns the update rule, the schedules, the
/// batches and the check for divergence; a trainer supplies the direction.
class SteppedRun : public Run {
public:
    /// `start` has Parameters. `objective` outlives the run.
    SteppedRun(const Options& options, SharedState start, const Objective& objective,
               Context& context);

    Step advance(Context& context) final;
    /// A run that has more to save calls these from its own.
    void save(Archive& archive) const override;
    void restore(const Archive& archive) override;

protected:
    /// Where to move from state(): the gradient of a likelihood, or minus that of a loss.
    /// `batch` is this update's rows, and is empty when only moments are known.
    virtual arma::vec direction(const arma::mat& batch, Context& context) = 0;
    /// Called after each update, to end the run early. By default it takes all its steps.
    virtual std::optional<Ending> early_ending(Context& /*context*/) { return std::nullopt; }
    /// Why the run ended after its last step. By default that counts as converged.
    [[nodiscard]] virtual Ending final_ending() const;

    /// Subtracts the gradients of the objective's penalties from the matrix part of `direction`.
    void add_penalties(arma::vec& direction) const;
    /// Throws, with the step and a remedy, when the values make no model.
    void move_to(arma::vec parameters);

    [[nodiscard]] const State& state() const { return *state_; }
    [[nodiscard]] const arma::vec& parameters() const { return parameters_; }
    [[nodiscard]] const Objective& objective() const { return objective_; }
    /// The number of updates made.
    [[nodiscard]] std::size_t done() const { return done_; }

private:
    void update(Context& context);
    [[nodiscard]] Step report(bool measured) const;

    const Objective& objective_;
    SharedState state_;
    arma::vec parameters_;
    UpdateRule rule_;
    RateSchedule rates_;
    CheckpointSchedule checkpoints_;
    std::optional<Batches> batches_;
    std::size_t done_ = 0;
    bool started_ = false;
    std::optional<Ending> ending_;
};

} // namespace ebmlab::descent
