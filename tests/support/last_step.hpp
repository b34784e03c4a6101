#pragma once

#include <ebmlab/trainer.hpp>

namespace ebmlab::test {

/// Runs a training to its end.
inline Step last_step(const Trainer& trainer, const Problem& problem, Context& context) {
    const std::unique_ptr<Run> run = trainer.start(problem, context);
    for (;;) {
        if (Step step = run->advance(context); step.ending) {
            return step;
        }
    }
}

} // namespace ebmlab::test
