#pragma once

#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/fit.hpp>

// Lets a metric that needs modes judge a model that has none, such as a Boltzmann machine.
namespace ebmlab::gaussian {

struct SurrogateOptions {
    Use<Model> surrogate{};
};

/// Declares the options of a plugin that inherits SurrogateOptions.
template <class P> void describe_surrogate(Spec<P>& spec) {
    spec.param(
            "surrogate", &SurrogateOptions::surrogate,
            "A model, such as mean_field_bm, whose flow on the same rows is measured in place of "
            "the checkpoint, at the same time. The value is then approximate.")
        .template providing<PrecisionModel>();
}

/// The precision of `surrogate` after flowing from the identity for `fit.time`, under the fit's
/// corrections and penalties. Tells the user that what follows from it is approximate.
Modes surrogate_modes(const Fit& fit, const Model& surrogate, Context& context);

} // namespace ebmlab::gaussian
