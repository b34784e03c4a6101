#include "common/theory/gcv.hpp"

namespace ebmlab {
namespace {

class GcvEnergy final : public theory::GcvMetric {
public:
    static void describe(Spec<GcvEnergy>& spec) {
        spec.summary("The test energy estimated from the training energy E alone, as E / (1 - E "
                     "N/M). Exact at large N for maximum likelihood and spectral_l1.");
        describe_gcv(spec);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        return Measurement::number(estimate(fit, context).test_energy);
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GcvEnergy, "gcv_energy");
