#include "common/gaussian/stein.hpp"
#include "common/gaussian/surrogate.hpp"

#include <ebmlab/metric.hpp>

namespace ebmlab {
namespace {

class SteinRisk final : public Metric,
                        public gaussian::SteinOptions,
                        public gaussian::SurrogateOptions {
public:
    static void describe(Spec<SteinRisk>& spec) {
        spec.summary(
            "An unbiased estimate of the coupling error less a constant, from the training "
            "rows alone and in the model's units. Assumes Gaussian rows.");
        gaussian::describe_stein(spec);
        gaussian::describe_surrogate(spec);
        spec.better(Better::lower);
    }

    void refine(Traits& traits) const override {
        if (!surrogate) {
            traits.needs<FixedSpectralFunction>(
                "the identity fails after a corrector that learns from the data; for a Boltzmann "
                "machine, write `surrogate: mean_field_bm`");
        }
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        const gaussian::SteinWeights& stein = gaussian::stein_weights(fit.train(), *this, context);
        const Modes modes = surrogate ? gaussian::surrogate_modes(fit, *surrogate, context)
                                      : fit.state->as<Spectral>().modes();
        if (modes.slopes.empty()) {
            throw Skipped(fmt::format("it needs {}", FixedSpectralFunction::capability.meaning));
        }
        if (!surrogate && fit.model->domain() == Domain::binary) {
            context.notice(
                "stein_risk is approximate for binary data, which it treats as Gaussian.");
        }
        const double risk = arma::dot(modes.values, modes.values) -
                            (2.0 * stein.overlap(modes.values, modes.slopes));
        return Measurement::number(risk / static_cast<double>(modes.values.n_elem));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::SteinRisk, "stein_risk");
