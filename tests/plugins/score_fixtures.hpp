#pragma once

#include "support/last_step.hpp"
#include "support/process.hpp"

#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/capabilities/score.hpp>
#include <ebmlab/source.hpp>
#include <ebmlab/trainer.hpp>

namespace ebmlab::test {

inline Dataset mixture(std::size_t rows, std::uint64_t seed = 1, std::size_t width = 2) {
    TestContext context(seed);
    return make<Source>(fmt::format("{{use: gaussian_mixture, samples: {}, n: {}}}", rows, width))
        ->load(context);
}

inline arma::vec parameters_of(const Fit& fit) {
    return fit.state->as<Parameters>().parameters();
}

/// The message of the error of type E that `action` throws; empty if it throws nothing.
template <class E, class Action> std::string message_of(const Action& action) {
    try {
        action();
    } catch (const E& error) {
        return error.what();
    }
    return {};
}

inline Ending ending_of(std::string_view model_yaml, std::string_view trainer_yaml,
                        const SharedSamples& samples, Context& context) {
    const auto model = make<Model>(model_yaml);
    const Objective objective(samples);
    return *last_step(*make<Trainer>(trainer_yaml), {.model = *model, .objective = objective},
                      context)
                .ending;
}

/// Whether a run that is saved after its first checkpoint ends on the same bits as one that is not.
inline bool resumes_exactly(std::string_view model_yaml, std::string_view trainer_yaml,
                            const SharedSamples& samples) {
    TestContext context;
    const auto model = make<Model>(model_yaml);
    const auto trainer = make<Trainer>(trainer_yaml);
    const Objective objective(samples);
    const Problem problem{.model = *model, .objective = objective};

    Archive archive;
    const auto interrupted = trainer->start(problem, context);
    const bool was_unfinished = !interrupted->advance(context).ending;
    interrupted->save(archive);
    const auto resumed = trainer->start(problem, context);
    resumed->restore(archive);
    Step step = resumed->advance(context);
    const bool moved_on = step.time == interrupted->advance(context).time;
    while (!step.ending) {
        step = resumed->advance(context);
    }
    const Step whole = last_step(*trainer, problem, context);
    return was_unfinished && moved_on &&
           arma::all(step.checkpoint->as<Parameters>().parameters() ==
                     whole.checkpoint->as<Parameters>().parameters());
}

} // namespace ebmlab::test
