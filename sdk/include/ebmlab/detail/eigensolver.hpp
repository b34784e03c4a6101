#pragma once

#include <armadillo>

namespace ebmlab::detail {

/// The eigenvalues, ascending, and the eigenvectors of the matrix with this upper triangle. False
/// if it is not finite.
bool solve_eigenproblem(const arma::mat& symmetric, arma::vec& values, arma::mat& vectors);

} // namespace ebmlab::detail
