#include "common/rbm/ensemble.hpp"
#include "common/rbm/neighbours.hpp"

namespace ebmlab::rbm {
namespace {

class NearestTrainDistance final : public Metric, public EnsembleUser {
public:
    static void describe(Spec<NearestTrainDistance>& spec) {
        spec.summary(
            "The share of variables in which a sample differs from the nearest training row.");
        describe_ensemble(spec);
        spec.needs<Bipartite>();
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        return mean_over_samples(
            nearest_rows(ensemble(fit, Start::noise, context).rows, fit.train(), context)
                .distances);
    }
};

} // namespace
} // namespace ebmlab::rbm

EBMLAB_PLUGIN(ebmlab::rbm::NearestTrainDistance, "nearest_train_distance");
