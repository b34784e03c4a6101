#pragma once

#include <armadillo>

namespace ebmlab::gaussian {

struct ModeSquares {
    /// Ascending.
    arma::vec eigenvalues;
    /// For each, the sum over the rows of their squared projections on its eigenvector.
    arma::vec squares;
};

/// It turns the rows in place of forming the eigenvectors, which for a few rows takes half the
/// time. Reads the upper triangle.
ModeSquares squares_along_modes(arma::mat symmetric, arma::mat rows);

} // namespace ebmlab::gaussian
