#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/metric.hpp>

namespace ebmlab {
namespace {

/// With its diagonal, which Couplings drops for binary variables.
arma::mat coupling_matrix(const State& state) {
    if (const auto* parameters = state.find<Parameters>();
        parameters != nullptr && parameters->layout().symmetric) {
        const std::size_t n = parameters->layout().rows;
        return arma::reshape(parameters->parameters(), n, n);
    }
    return state.as<Couplings>().couplings();
}

class CouplingEigenvalues final : public Metric {
public:
    static void describe(Spec<CouplingEigenvalues>& spec) {
        spec.summary("The eigenvalues of the couplings in the model's units, from the mode of "
                     "least variance to that of most.");
        spec.needs<Couplings>();
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        const auto* spectral = fit.state->find<Spectral>();
        const auto* model = fit.model->find<PrecisionModel>();
        if (spectral != nullptr && model != nullptr) {
            const auto [offset, sign] = model->convention();
            return Measurement::vector(offset + (sign * spectral->modes().values));
        }
        arma::vec values = arma::eig_sym(coupling_matrix(*fit.state));
        // Variance falls with a precision, and rises with a coupling between spins.
        if (fit.model->domain() == Domain::real) {
            std::reverse(values.begin(), values.end());
        }
        return Measurement::vector(std::move(values));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::CouplingEigenvalues, "coupling_eigenvalues");
