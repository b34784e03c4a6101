#include "common/gaussian/metrics.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/capabilities/spectral.hpp>

namespace ebmlab {
namespace {

class CouplingError final : public Metric {
public:
    static void describe(Spec<CouplingError>& spec) {
        spec.summary("The distance from the true couplings: the sum of squared differences over N, "
                     "without the diagonal for binary variables.");
        gaussian::describe_units(spec, &CouplingError::units_);
        spec.choice("norm", &CouplingError::norm_, {"squared", "frobenius"},
                    "The sum of squares over N, or the plain root of the sum of squares.");
        spec.needs<Couplings>().needs<TrueCouplings>().better(Better::lower);
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        if (!fit.truth || !fit.truth->couplings) {
            throw Skipped(fmt::format("it needs {}", TrueCouplings::capability.meaning));
        }
        const double squares = sum_of_squares(fit);
        return Measurement::number(norm_ == Norm::frobenius
                                       ? std::sqrt(squares)
                                       : squares / static_cast<double>(fit.train().width()));
    }

private:
    enum class Norm : std::uint8_t { squared, frobenius };

    [[nodiscard]] double sum_of_squares(const Fit& fit) const {
        const arma::vec scales = gaussian::scales_to(units_, fit);
        const auto* spectral = fit.state->find<Spectral>();
        if (spectral != nullptr && fit.state->find<GaussianLaw>() != nullptr && scales.empty()) {
            const Modes& modes = spectral->modes();
            return gaussian::squared_distance(*modes.basis, modes.values, fit.truth->couplings);
        }
        arma::mat difference = gaussian::rescaled(
            fit.state->as<Couplings>().couplings() - *fit.truth->couplings, 1.0 / scales);
        if (fit.model->domain() == Domain::binary) {
            difference.diag().zeros();
        }
        return arma::dot(difference, difference);
    }

    gaussian::UnitSystem units_ = gaussian::UnitSystem::file;
    Norm norm_ = Norm::squared;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::CouplingError, "coupling_error");
