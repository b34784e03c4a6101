#include "common/gaussian/paper.hpp"
#include "common/synthetic/gaussian_source.hpp"

namespace ebmlab {
namespace {

class GaussianPowerLaw final : public synthetic::GaussianSource {
public:
    static void describe(Spec<GaussianPowerLaw>& spec) {
        spec.summary("Gaussian rows whose covariance eigenvalues follow one power law below 1 and "
                     "another above, with random eigenvectors.");
        spec.cite(fmt::format("{}, Eq. 10", gaussian::overfitting_paper));
        spec.param("n", &GaussianPowerLaw::n_, "The number of variables, N.").at_least(1);
        describe_rows(spec);
        spec.param("r", &GaussianPowerLaw::r_, "The share of eigenvalues below 1.")
            .at_least(0.0)
            .at_most(1.0);
        spec.param("beta", &GaussianPowerLaw::beta_, "The exponent of their distribution below 1.")
            .above(0.0);
        spec.param("gamma", &GaussianPowerLaw::gamma_, "The exponent above 1.").above(0.0);
        spec.param("x1", &GaussianPowerLaw::x1_, "The lower end of the spectrum.")
            .above(0.0)
            .at_most(1.0);
        spec.param("x2", &GaussianPowerLaw::x2_, "The upper end of the spectrum.").at_least(1.0);
    }

    [[nodiscard]] Dataset load(Context& context) const override {
        require_memory(n_, context);
        arma::vec eigenvalues = synthetic::midpoints(n_);
        eigenvalues.transform([this](double level) { return quantile(level); });
        return draw_rotated(eigenvalues, context);
    }

private:
    [[nodiscard]] double quantile(double level) const {
        if (level < r_) {
            return x1_ + ((1.0 - x1_) * std::pow(level / r_, 1.0 / beta_));
        }
        return 1.0 + ((x2_ - 1.0) * std::pow((level - r_) / (1.0 - r_), 1.0 / gamma_));
    }

    std::size_t n_ = 100;
    double r_ = 0.9;
    double beta_ = 0.9;
    double gamma_ = 1.1;
    double x1_ = 0.1;
    double x2_ = 10.0;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GaussianPowerLaw, "gaussian_power_law");
