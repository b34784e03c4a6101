#pragma once

#include "common/input/sheet.hpp"

// Files that hold a symmetric matrix instead of samples.
namespace ebmlab::input {

/// The sheet without its labels. One triangle is enough. `what` names the matrix in errors.
arma::mat symmetric_matrix(const Sheet& sheet, std::string_view what);

/// Refuses an indefinite matrix, and mends one that only the rounding of its digits made so.
arma::mat checked_covariance(arma::mat matrix, const std::string& file, Context& context);

/// Whether a square table is symmetric up to the rounding of printed digits.
bool is_nearly_symmetric(const arma::mat& matrix);

} // namespace ebmlab::input
