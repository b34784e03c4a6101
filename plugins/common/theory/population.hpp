#pragma once

#include <ebmlab/context.hpp>

namespace ebmlab::theory {

/// The population spectrum whose large-N sample spectrum at `rho` > 1 matches `sample`. Both are
/// positive and ascending. The sample's own spectrum is much wider, and is no substitute.
arma::vec estimate_population(const arma::vec& sample, double rho);

/// The same for a data set. Throws Skipped, saying why, unless its covariance has full rank and
/// rests on clearly more rows than variables.
arma::vec estimate_population(const Samples& samples);

/// The ascending eigenvalues of a sample covariance with `count` > N - 1 degrees of freedom, drawn
/// at a cost that does not depend on `count`.
arma::vec draw_sample_spectrum(const arma::vec& population, double count, Random random);

/// `count` values at even quantiles of an ascending spectrum.
arma::vec thin(const arma::vec& ascending, std::size_t count);

} // namespace ebmlab::theory
