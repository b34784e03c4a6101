#pragma once

#include <ebmlab/metric.hpp>

namespace ebmlab::rbm {

/// For each sample, the data rows nearest to it.
struct Neighbours {
    /// The share of variables that differ.
    arma::vec distances;
    /// How many rows lie at that distance.
    arma::vec ties;
};

/// `samples` and the data's rows are -1/+1.
Neighbours nearest_rows(const arma::mat& samples, const Samples& data, Context& context);

/// The mean of one value per independent sample, with its standard error.
Measurement mean_over_samples(const arma::vec& values);

} // namespace ebmlab::rbm
