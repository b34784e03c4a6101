#pragma once

#include <ebmlab/context.hpp>

// Each standardised variable, predicted from the others. Column i of the result holds the weights
// that predict variable i.
namespace ebmlab::significance {

/// A constant variable has a 1 with itself, and 0 with the others.
arma::mat correlations_of(const arma::mat& covariance);

/// By least squares. Empty when the correlations are singular.
arma::mat full_regressions(const arma::mat& correlations);

/// The rounds of Sun and Zhang's scaled lasso, whose penalty is the residual's deviation times
/// sqrt(log N / count).
class ScaledPenalty {
public:
    ScaledPenalty(std::size_t width, double count)
        : level_(std::sqrt(std::log(static_cast<double>(width)) / count)) {}

    [[nodiscard]] double penalty() const { return level_ * deviation_; }
    /// So small that the route to the optimum leaves no trace in the tests.
    [[nodiscard]] double tolerance() const { return std::max(1e-11 * penalty(), 1e-14); }
    /// Takes the residual's variance at the optimum. False if that was the last round.
    bool advance(double variance);

private:
    double level_;
    double deviation_ = 1.0;
    int round_ = 0;
};

/// By the scaled lasso.
arma::mat lasso_regressions(const arma::mat& correlations, double count, Context& context);

} // namespace ebmlab::significance
