#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/metric.hpp>

namespace ebmlab {
namespace {

/// The couplings' eigenvectors, in ascending order of the variance that the model gives them.
arma::mat model_modes(const Fit& fit) {
    if (const auto* spectral = fit.state->find<Spectral>()) {
        const Modes& modes = spectral->modes();
        return modes.basis->vectors().cols(arma::stable_sort_index(modes.values, "descend"));
    }
    // A large precision narrows a real variable, while a large coupling orders spins.
    const double sign = fit.model->domain() == Domain::real ? -1.0 : 1.0;
    return Spectrum::of(sign * fit.state->as<Couplings>().couplings()).basis->vectors();
}

class EigenvectorAlignment final : public Metric {
public:
    static void describe(Spec<EigenvectorAlignment>& spec) {
        spec.summary(
            "The overlap |u·v| of each eigenvector of the couplings with the covariance's "
            "eigenvector of the same rank, from the mode of least variance to that of most.");
        spec.choice("with", &EigenvectorAlignment::with_, {"data", "population"},
                    "Whose covariance to compare with.");
        spec.needs<Couplings>();
    }

    void refine(Traits& traits) const override {
        if (with_ == With::population) {
            traits.needs<Population>();
        }
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        if (with_ == With::population && (!fit.truth || !fit.truth->population)) {
            throw Skipped("the population is not known after these transforms");
        }
        const Samples& samples = with_ == With::data ? fit.train() : *fit.truth->population;
        const arma::mat products =
            model_modes(fit) % samples.moments()->spectrum().basis->vectors();
        return Measurement::vector(arma::abs(arma::sum(products, 0).t()));
    }

private:
    enum class With : std::uint8_t { data, population };

    With with_ = With::data;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::EigenvectorAlignment, "eigenvector_alignment");
