#include "common/gaussian/correctors.hpp"
#include "common/gaussian/mode_fit.hpp"
#include "common/gaussian/paper.hpp"
#include "common/gaussian/rank.hpp"

namespace ebmlab {
namespace {

class PolynomialFit final : public Corrector, public gaussian::ModeFitOptions {
public:
    static void describe(Spec<PolynomialFit>& spec) {
        spec.summary("Extrapolates each eigenvalue from subsamples to infinitely many rows. Needs "
                     "more samples than variables.");
        spec.cite(gaussian::overfitting_paper);
        gaussian::describe_mode_fit(spec);
        gaussian::declare_learnt_eigenvalues(spec);
    }

    void apply(Objective& objective, Context& context) const override {
        const Samples& samples = objective.samples();
        const Moments& raw = *samples.moments();
        // The population's lowest eigenvalue is expected above the sample's, so that is a floor.
        const double floor = gaussian::positive_eigenvalues(samples).front();
        arma::vec limits = gaussian::fit_modes(samples, *this, context).limits;
        limits.clamp(floor, std::numeric_limits<double>::infinity());
        if (samples.variables().domain == Domain::real) {
            gaussian::set_learnt_eigenvalues(objective, std::move(limits));
            return;
        }
        // The variance of a binary variable is set by its mean.
        arma::mat covariance = raw.spectrum().basis->compose(limits);
        const arma::vec scales = arma::sqrt(raw.covariance().diag() / covariance.diag());
        covariance %= scales * scales.t();
        objective.set_moments(Moments::of_spectrum(raw.mean(), Spectrum::of(covariance)));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::PolynomialFit, "polynomial_fit");
