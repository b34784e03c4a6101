#pragma once

#include <ebmlab/metric.hpp>

// What the metrics on couplings, covariances and likelihoods have in common.
namespace ebmlab::gaussian {

enum class UnitSystem : std::uint8_t { file, model };

template <class P> void describe_units(Spec<P>& spec, UnitSystem P::* member) {
    spec.choice("units", member, {"file", "model"},
                "The file's own units, or those that the model sees after its transforms.");
}

/// What multiplies each of the model's variables to give the wanted units. Empty when nothing does.
arma::vec scales_to(UnitSystem units, const Fit& fit);

/// The matrix with each row and each column times its scale. No scales leave it as it is.
arma::mat rescaled(arma::mat matrix, const arma::vec& scales);

/// The squared Frobenius distance from `basis.compose(values)` to a symmetric matrix, in O(N) once
/// the basis has seen that matrix.
double squared_distance(const Basis& basis, const arma::vec& values, const SharedMatrix& matrix);

/// In nats per variable, in the file's units.
Measurement log_likelihood_per_variable(const Fit& fit, const Samples& samples, Context& context);

/// tr(J C) / N, with C taken about the model's mean.
Measurement energy_per_variable(const Fit& fit, const Samples& samples);

/// Throws Skipped when the fit has no test rows.
const Samples& held_out(const Fit& fit);

} // namespace ebmlab::gaussian
