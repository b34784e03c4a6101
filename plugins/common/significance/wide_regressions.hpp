#pragma once

#include <ebmlab/context.hpp>

namespace ebmlab::significance {

/// One variable that helps to predict another.
struct Term {
    std::size_t variable;
    double weight;
};

/// lasso_regressions() from standardised rows, without their N x N correlations. Each variable's
/// terms are in ascending order.
std::vector<std::vector<Term>> wide_regressions(const arma::mat& rows, double count,
                                                Context& context);

/// The column less what its terms predict.
arma::vec residual_of(const arma::mat& rows, std::size_t column, const std::vector<Term>& terms);

} // namespace ebmlab::significance
