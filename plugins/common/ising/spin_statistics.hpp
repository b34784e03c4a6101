#pragma once

#include "common/sampling/statistics.hpp"

namespace ebmlab::ising {

/// The means of s and s s' that a mean and a covariance imply.
sampling::PairStatistics statistics_of(const Moments& moments);
/// Those of the rows, whatever is assumed of their mean, or else those of the moments. Cached.
const sampling::PairStatistics& statistics_of(const Samples& samples, Context& context);

/// The mean of (s - centre)(s - centre)', exactly symmetric.
arma::mat scatter_about(sampling::PairStatistics statistics, const arma::vec& centre);

/// Means whose atanh is finite: a unit that never changed in `count` rows gets half a row.
arma::vec unsaturated(const arma::vec& means, double count);

} // namespace ebmlab::ising
