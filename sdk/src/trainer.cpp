#include <ebmlab/trainer.hpp>

namespace ebmlab {
namespace {

class FinishedRun final : public Run {
public:
    explicit FinishedRun(Step step) : step_(std::move(step)) {}

    Step advance(Context& /*context*/) override { return step_; }

private:
    Step step_;
};

} // namespace

std::unique_ptr<Run> finished_run(SharedState state, Ending ending) {
    return std::make_unique<FinishedRun>(
        Step{.checkpoint = std::move(state), .ending = std::move(ending)});
}

} // namespace ebmlab
