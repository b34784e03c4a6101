#pragma once

#include <ebmlab/samples.hpp>

namespace ebmlab::gaussian {

/// Throws Skipped, giving M, N, the rank and the likely cause.
[[noreturn]] void skip_as_singular(const Samples& samples, std::size_t rank);

/// The uncorrected eigenvalues. Throws Skipped unless all are positive.
const arma::vec& positive_eigenvalues(const Samples& samples);

/// q = N / M, for the M of the formulas. Throws Skipped unless M > N.
double aspect_ratio_below_one(const Samples& samples);

/// M / (M - 1) when the mean was estimated, and otherwise 1: it makes the covariance unbiased.
double bessel_factor(const Samples& samples);

} // namespace ebmlab::gaussian
