#include "common/gaussian/metrics.hpp"

#include <ebmlab/capabilities/gaussian.hpp>

namespace ebmlab {
namespace {

class MinVarianceRisk final : public Metric {
public:
    static void describe(Spec<MinVarianceRisk>& spec) {
        spec.summary("The standard deviation on the test rows, in the file's units, of the "
                     "portfolio with weights summing to 1 that the model says varies least.");
        spec.needs<GaussianLaw>().needs<HeldOut>().better(Better::lower);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        const arma::vec scales = gaussian::scales_to(gaussian::UnitSystem::file, fit);
        // What one unit of each of the model's variables takes of the budget.
        arma::vec prices(fit.train().width(), arma::fill::ones);
        if (!scales.empty()) {
            prices /= scales;
        }
        arma::vec weights = fit.state->as<GaussianLaw>().precision_times(prices);
        weights /= arma::dot(weights, prices);
        const arma::mat exposure = gaussian::held_out(fit).moments()->form().times(weights.t());
        return Measurement::number(std::sqrt(std::max(arma::dot(weights, exposure), 0.0)));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::MinVarianceRisk, "min_variance_risk");
