#pragma once

#include "common/descent/schedules.hpp"
#include "common/descent/update_rule.hpp"

#include <ebmlab/spec.hpp>

namespace ebmlab::descent {

/// The parameters of every trainer that takes steps. The trainer inherits them publicly, may set
/// other defaults in its constructor, and calls describe_options() from its describe().
struct Options {
    double learning_rate = 0.01;
    std::size_t steps = 1000;
    std::optional<std::size_t> batch;
    Checkpoints checkpoints = std::size_t{30};
    Rule update = Rule::plain;
    double momentum = 0.9;
    Decay schedule = Decay::constant;
};

template <std::derived_from<Options> P> void describe_options(Spec<P>& spec) {
    spec.param("learning_rate", &Options::learning_rate,
               "The size of a step. Training time is the learning rate times the updates.")
        .above(0.0);
    spec.param("steps", &Options::steps, "How many updates to make at most.").at_least(1);
    spec.param("batch", &Options::batch, "Rows per update. Without it, each update sees all data.")
        .at_least(1);
    spec.param("checkpoints", &Options::checkpoints,
               "How many log-spaced checkpoints to measure, or a list of the numbers of updates "
               "after which to measure (0 is the start). The last update is always measured.")
        .at_least(0);
    spec.choice("update", &Options::update, {"plain", "momentum", "adam"},
                "Step along the gradient, along its running mean, or by Adam.");
    spec.param("momentum", &Options::momentum,
               "The weight of the past in the running mean of `momentum` and `adam`.")
        .at_least(0.0)
        .below(1.0);
    spec.choice("schedule", &Options::schedule, {"constant", "linear", "cosine"},
                "How the learning rate falls to zero over the steps. Time is then the sum of the "
                "rates so far.");
}

} // namespace ebmlab::descent
