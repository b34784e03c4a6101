#include "common/gaussian/correctors.hpp"
#include "common/gaussian/rank.hpp"

namespace ebmlab {
namespace {

/// The smoothed Stieltjes transform of the inverse eigenvalues, at one of them.
struct Smoothed {
    double real = 0.0;
    double imaginary = 0.0;
};

Smoothed smooth(const arma::vec& inverses, double at, double bandwidth) {
    Smoothed sum;
    for (const double other : inverses) {
        const double gap = other - at;
        const double width = bandwidth * other;
        const double weight =
            other / (((gap * gap) + (width * width)) * static_cast<double>(inverses.n_elem));
        sum.real += weight * gap;
        sum.imaginary += weight * width;
    }
    return sum;
}

class Qis final : public Corrector {
public:
    static void describe(Spec<Qis>& spec) {
        spec.summary("Cleans the eigenvalues by quadratic-inverse shrinkage, a nonlinear estimator "
                     "with nothing to tune.");
        spec.cite("Ledoit, Wolf (2022), Quadratic shrinkage for large covariance matrices");
        gaussian::declare_learnt_eigenvalues(spec);
    }

    void apply(Objective& objective, Context& /*context*/) const override {
        const Samples& samples = objective.samples();
        const Spectrum& spectrum = samples.moments()->spectrum();
        const auto n = static_cast<double>(samples.width());
        const double q = n / samples.degrees_of_freedom();
        const std::size_t rank = spectrum.rank();
        if (rank == 0 ||
            static_cast<double>(rank) + 1e-6 < std::min(n, samples.degrees_of_freedom())) {
            gaussian::skip_as_singular(samples, rank);
        }
        // There the smallest eigenvalues are nearly zero, and their inverses swamp the estimate.
        if (std::abs(samples.degrees_of_freedom() - n) < std::max(3.0, 0.08 * n)) {
            throw Skipped(fmt::format("it is unstable with about as many independent samples as "
                                      "variables, and has M = {:g} for N = {}",
                                      samples.degrees_of_freedom(), n));
        }
        const bool wide = rank < samples.width();
        if (!wide && q > 1.0) {
            gaussian::aspect_ratio_below_one(samples);
        }
        const arma::vec c = gaussian::bessel_factor(samples) * spectrum.values;
        if (q == 0.0) {
            gaussian::set_learnt_eigenvalues(objective, c);
            return;
        }
        const arma::vec inverses = 1.0 / c.tail(rank);
        const double bandwidth = std::pow(std::min(q * q, 1.0 / (q * q)) / n, 0.35);
        // With fewer samples than variables the null space gets one value, and the rest take q = 1.
        const double weight = wide ? 1.0 : q;
        arma::vec cleaned(c.n_elem);
        cleaned.fill(wide ? 1.0 / ((q - 1.0) * arma::mean(inverses)) : 0.0);
        for (std::size_t mode = c.n_elem - rank; mode < c.n_elem; ++mode) {
            const Smoothed g = smooth(inverses, 1.0 / c[mode], bandwidth);
            cleaned[mode] = c[mode] / (std::pow(1.0 - weight + (weight * g.real), 2) +
                                       std::pow(weight * g.imaginary, 2));
        }
        gaussian::set_learnt_eigenvalues(objective, cleaned * (arma::sum(c) / arma::sum(cleaned)));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Qis, "qis");
