#include "common/gaussian/metrics.hpp"

#include <ebmlab/capabilities/gaussian.hpp>

namespace ebmlab {
namespace {

class TestEnergy final : public Metric {
public:
    static void describe(Spec<TestEnergy>& spec) {
        spec.summary("tr(J C) / N on the test rows, or the population: 1 when the model's "
                     "variances match theirs.");
        spec.needs<GaussianLaw>().needs<HeldOut>();
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        return gaussian::energy_per_variable(fit, gaussian::held_out(fit));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::TestEnergy, "test_energy");
