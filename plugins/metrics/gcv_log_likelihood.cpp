#include "common/theory/gcv.hpp"

namespace ebmlab {
namespace {

/// The part of the log-likelihood per variable that does not depend on the couplings.
double constant_term(const Fit& fit) {
    const Samples& train = fit.train();
    if (fit.model->domain() == Domain::real) {
        return (train.units().log_jacobian / static_cast<double>(train.width())) -
               (0.5 * std::log(2.0 * std::numbers::pi));
    }
    // Mean field, set so that without couplings the spins are independent, with the data's means.
    double sum = 0.0;
    for (const double mean : train.moments()->mean()) {
        for (const double p : {0.5 * (1.0 + mean), 0.5 * (1.0 - mean)}) {
            sum += p > 0.0 ? p * std::log(p) : 0.0;
        }
        sum += 0.5 * (1.0 - (mean * mean));
    }
    return sum / static_cast<double>(train.width());
}

class GcvLogLikelihood final : public theory::GcvMetric {
public:
    static void describe(Spec<GcvLogLikelihood>& spec) {
        spec.summary("The test log-likelihood per variable, estimated from the training rows by "
                     "generalised cross-validation. Exact at large N for maximum likelihood and "
                     "spectral_l1, and otherwise approximate.");
        describe_gcv(spec);
        spec.better(Better::higher);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& context) const override {
        const theory::Gcv gcv = estimate(fit, context);
        return Measurement::number((0.5 * (gcv.log_determinant - gcv.test_energy)) +
                                   constant_term(fit));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GcvLogLikelihood, "gcv_log_likelihood");
