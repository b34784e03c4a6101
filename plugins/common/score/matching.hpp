#pragma once

#include <ebmlab/capabilities/score.hpp>
#include <ebmlab/fit.hpp>

// The score-matching loss over a data set.
namespace ebmlab::score {

/// 2N rows with exactly these moments. They stand for all the data under a quadratic energy.
arma::mat sigma_points(const Moments& moments);

/// Whether the energy is quadratic, so that its loss depends on the moments alone.
bool is_quadratic(const State& state);

/// The rows that a trainer should average over: the sigma points of the corrected moments where
/// they will do and are needed or fewer, and otherwise the training rows.
arma::mat training_rows(const State& state, const Objective& objective);

/// Warns when columns depend on each other exactly, so that the loss has no minimum.
void warn_of_dependent_columns(const Samples& samples, Context& context);

/// The same, and when a flexible energy is about to be fitted to repeated values.
void warn_unless_continuous(const State& state, const Samples& samples, Context& context);

/// Rows to measure a state on. For moments alone they are sigma points if the energy is quadratic,
/// and otherwise, for the population of a Gaussian truth, a fixed draw from it.
arma::mat measuring_rows(const State& state, const Samples& samples, const Truth& truth,
                         Context& context);

/// The mean of the loss over `rows`, with its gradient, whatever the number of threads.
EnergyDerivatives::Loss mean_loss(const EnergyDerivatives& energy, const arma::mat& rows,
                                  Context& context);

/// The mean loss of a checkpoint on some samples, as a metric gives it.
double measured_loss(const Fit& fit, const Samples& samples, Context& context);

/// The mean over rows of the squared length of a row.
double mean_square(const arma::mat& rows);

} // namespace ebmlab::score
