#include "common/rbm/modes.hpp"

namespace ebmlab::rbm {
namespace {

class SingularValues final : public ModeMetric {
public:
    static void describe(Spec<SingularValues>& spec) {
        spec.summary(
            "The largest singular values of the weights between visible and hidden units.");
        describe_modes(spec, 1e6);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        return leading(weight_modes(*fit.state).values);
    }
};

} // namespace
} // namespace ebmlab::rbm

EBMLAB_PLUGIN(ebmlab::rbm::SingularValues, "singular_values");
