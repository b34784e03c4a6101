#include "common/rbm/ensemble.hpp"

namespace ebmlab::rbm {
namespace {

class Susceptibility final : public FluctuationMetric {
public:
    static void describe(Spec<Susceptibility>& spec) {
        spec.summary("The variance of the visible units along each mode of the weights, on "
                     "equilibrated chains.");
        describe_fluctuation(spec);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        return fluctuation(&Ensemble::susceptibility, fit, context);
    }
};

} // namespace
} // namespace ebmlab::rbm

EBMLAB_PLUGIN(ebmlab::rbm::Susceptibility, "susceptibility");
