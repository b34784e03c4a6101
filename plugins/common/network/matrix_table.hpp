#pragma once

#include <ebmlab/samples.hpp>
#include <ebmlab/table.hpp>

namespace ebmlab::network {

/// For each pair of variables, the product of their scales: covariance in the file over here.
arma::mat pair_scales(const Samples& samples);

/// A square matrix with the names in its first row and column. The corner says whether the values
/// refer to transformed variables.
Table matrix_table(const arma::mat& matrix, const Samples& samples);

} // namespace ebmlab::network
