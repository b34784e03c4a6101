#include "common/rbm/modes.hpp"

namespace ebmlab::rbm {
namespace {

class ScaledSingularValues final : public ModeMetric {
public:
    static void describe(Spec<ScaledSingularValues>& spec) {
        spec.summary("Singular values of the weights scaled by the standard deviations of the "
                     "units: a mode turns critical at 1.");
        describe_modes(spec, 1e6);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        return leading(scaled_singular_values(fit));
    }
};

} // namespace
} // namespace ebmlab::rbm

EBMLAB_PLUGIN(ebmlab::rbm::ScaledSingularValues, "scaled_singular_values");
