#include "common/gaussian/metrics.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/gaussian.hpp>

#include <fmt/ranges.h>

namespace ebmlab {
namespace {

arma::mat square_root(const arma::mat& covariance) {
    const Spectrum spectrum = Spectrum::of(covariance);
    return spectrum.basis->compose(arma::sqrt(arma::abs(spectrum.values)));
}

class Wasserstein final : public Metric {
public:
    static void describe(Spec<Wasserstein>& spec) {
        spec.summary("The 2-Wasserstein distance between centred Gaussians with the model's "
                     "covariance and with that of the test rows, or the population.");
        gaussian::describe_units(spec, &Wasserstein::units_);
        spec.needs<GaussianLaw>().needs<ModelMoments>().needs<HeldOut>().better(Better::lower);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        const Samples& test = gaussian::held_out(fit);
        const arma::vec scales = gaussian::scales_to(units_, fit);
        const std::string key =
            fmt::format("covariance root {}", fmt::join(scales.begin(), scales.end(), " "));
        const auto& root = test.memo().get<arma::mat>(key, [&] {
            return square_root(gaussian::rescaled(test.moments()->covariance(), scales));
        });
        const arma::mat model =
            gaussian::rescaled(fit.state->as<ModelMoments>().moments()->covariance(), scales);
        const arma::mat half = model * root;
        const arma::mat product = arma::symmatu(root * half);
        const double shared = arma::accu(arma::sqrt(arma::abs(arma::eig_sym(product))));
        const double squared = arma::trace(model) + arma::dot(root, root) - (2.0 * shared);
        return Measurement::number(std::sqrt(std::max(squared, 0.0)));
    }

private:
    gaussian::UnitSystem units_ = gaussian::UnitSystem::file;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Wasserstein, "wasserstein");
