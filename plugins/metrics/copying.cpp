#include "common/rbm/ensemble.hpp"
#include "common/rbm/neighbours.hpp"

namespace ebmlab::rbm {
namespace {

class Copying final : public Metric, public EnsembleUser {
public:
    static void describe(Spec<Copying>& spec) {
        spec.summary("How much more often than by chance the row nearest to a sample is a training "
                     "row and not a test row: 0 by chance, 1 always.");
        describe_ensemble(spec);
        spec.needs<Bipartite>().needs<HeldOut>();
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        const arma::mat& samples = ensemble(fit, Start::noise, context).rows;
        const Neighbours train = nearest_rows(samples, fit.train(), context);
        const Neighbours test = nearest_rows(samples, *fit.test, context);
        // Rows that tie share the sample, which keeps the chance level exact.
        const arma::vec train_rows = train.ties % (train.distances <= test.distances);
        const arma::vec test_rows = test.ties % (test.distances <= train.distances);
        const double chance = fit.train().count() / (fit.train().count() + fit.test->count());
        return mean_over_samples(((train_rows / (train_rows + test_rows)) - chance) /
                                 (1.0 - chance));
    }
};

} // namespace
} // namespace ebmlab::rbm

EBMLAB_PLUGIN(ebmlab::rbm::Copying, "copying");
