#include "common/rbm/ensemble.hpp"
#include "common/rbm/neighbours.hpp"

namespace ebmlab::rbm {
namespace {

class NearestTestDistance final : public Metric, public EnsembleUser {
public:
    static void describe(Spec<NearestTestDistance>& spec) {
        spec.summary("The share of variables in which a sample differs from the nearest test row. "
                     "Fewer rows lie farther away; `copying` allows for that.");
        describe_ensemble(spec);
        spec.needs<Bipartite>().needs<HeldOut>();
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        return mean_over_samples(
            nearest_rows(ensemble(fit, Start::noise, context).rows, *fit.test, context).distances);
    }
};

} // namespace
} // namespace ebmlab::rbm

EBMLAB_PLUGIN(ebmlab::rbm::NearestTestDistance, "nearest_test_distance");
