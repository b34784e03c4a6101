#include "common/gaussian/correctors.hpp"
#include "common/gaussian/rank.hpp"

#include <complex>

namespace ebmlab {
namespace {

class Rie final : public Corrector {
public:
    static void describe(Spec<Rie>& spec) {
        spec.summary("Cleans the eigenvalues with the rotationally invariant estimator of random "
                     "matrix theory. Needs more samples than variables.");
        spec.cite("Ledoit, Péché (2011), Eigenvectors of some large sample covariance matrix "
                  "ensembles");
        spec.cite("Bun, Bouchaud, Potters (2017), Cleaning large correlation matrices: tools from "
                  "random matrix theory");
        gaussian::declare_learnt_eigenvalues(spec);
    }

    void apply(Objective& objective, Context& /*context*/) const override {
        const Samples& samples = objective.samples();
        const arma::vec c =
            gaussian::bessel_factor(samples) * gaussian::positive_eigenvalues(samples);
        const double q = gaussian::aspect_ratio_below_one(samples);
        const auto n = static_cast<double>(c.n_elem);
        arma::vec cleaned = c;
        for (double& value : cleaned) {
            // An imaginary part relative to the eigenvalue keeps the result free of units.
            const std::complex<double> z(value, -value / std::sqrt(n));
            std::complex<double> resolvent;
            for (const double other : c) {
                resolvent += std::conj(z - other) / std::norm(z - other);
            }
            value /= std::norm(1.0 - q + (q * z * resolvent / n));
        }
        gaussian::set_learnt_eigenvalues(objective, std::move(cleaned));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Rie, "rie");
