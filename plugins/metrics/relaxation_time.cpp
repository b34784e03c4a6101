#include "common/rbm/ensemble.hpp"

namespace ebmlab::rbm {
namespace {

class RelaxationTime final : public FluctuationMetric {
public:
    static void describe(Spec<RelaxationTime>& spec) {
        spec.summary("The Gibbs sweeps in which equilibrated chains lose their correlation along "
                     "each mode of the weights, by a factor e.");
        describe_fluctuation(spec);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        return fluctuation(&Ensemble::relaxation_time, fit, context);
    }
};

} // namespace
} // namespace ebmlab::rbm

EBMLAB_PLUGIN(ebmlab::rbm::RelaxationTime, "relaxation_time");
