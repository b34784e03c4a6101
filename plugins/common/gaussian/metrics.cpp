#include "common/gaussian/metrics.hpp"

#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/capabilities/likelihood.hpp>

namespace ebmlab::gaussian {

arma::vec scales_to(UnitSystem units, const Fit& fit) {
    const arma::vec& scales = fit.train().units().scale;
    const bool as_they_are = units == UnitSystem::model || fit.model->domain() == Domain::binary ||
                             arma::all(scales == 1.0);
    return as_they_are ? arma::vec{} : scales;
}

arma::mat rescaled(arma::mat matrix, const arma::vec& scales) {
    if (!scales.empty()) {
        matrix %= scales * scales.t();
    }
    return matrix;
}

double squared_distance(const Basis& basis, const arma::vec& values, const SharedMatrix& matrix) {
    // The basis keeps each diagonal, so its address is a valid key.
    const arma::vec& diagonal = basis.diagonal_for(values, matrix);
    const auto key = fmt::format("off-diagonal {}", static_cast<const void*>(&diagonal));
    const double off_diagonal = basis.memo().get<double>(key, [&] {
        return std::max(0.0, arma::dot(*matrix, *matrix) - arma::dot(diagonal, diagonal));
    });
    return arma::accu(arma::square(values - diagonal)) + off_diagonal;
}

Measurement log_likelihood_per_variable(const Fit& fit, const Samples& samples, Context& context) {
    const Estimate estimate = fit.state->as<Likelihood>().log_likelihood(samples, context);
    // Per observed cell, so that a gap neither raises nor lowers it.
    const double n = arma::accu(samples.observed_shares());
    return Measurement::number((estimate.value + samples.units().log_jacobian) / n,
                               estimate.error ? std::optional(*estimate.error / n) : std::nullopt);
}

Measurement energy_per_variable(const Fit& fit, const Samples& samples) {
    return Measurement::number(fit.state->as<GaussianLaw>().energy(*samples.moments()) /
                               static_cast<double>(samples.width()));
}

const Samples& held_out(const Fit& fit) {
    if (!fit.test) {
        throw Skipped(fmt::format("it needs {}", HeldOut::capability.meaning));
    }
    return *fit.test;
}

} // namespace ebmlab::gaussian
