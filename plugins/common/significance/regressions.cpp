#include "common/significance/regressions.hpp"

#include "common/sparse/lasso.hpp"

namespace ebmlab::significance {

arma::mat correlations_of(const arma::mat& covariance) {
    arma::mat correlations = covariance;
    for (std::size_t j = 0; j < covariance.n_cols; ++j) {
        for (std::size_t i = 0; i < covariance.n_rows; ++i) {
            const double scale = std::sqrt(covariance.at(i, i)) * std::sqrt(covariance.at(j, j));
            correlations.at(i, j) = scale > 0.0 ? covariance.at(i, j) / scale : 0.0;
        }
        correlations.at(j, j) = 1.0;
    }
    return correlations;
}

arma::mat full_regressions(const arma::mat& correlations) {
    arma::mat weights;
    if (!arma::inv_sympd(weights, correlations)) {
        return {};
    }
    for (std::size_t i = 0; i < weights.n_cols; ++i) {
        constexpr double largest_precision = 1e10;
        const double precision = std::exchange(weights.at(i, i), 0.0);
        if (precision > largest_precision) {
            return {};
        }
        for (double& weight : std::span(weights.colptr(i), weights.n_rows)) {
            weight /= -precision;
        }
    }
    return weights;
}

bool ScaledPenalty::advance(double variance) {
    constexpr int most_rounds = 30;
    // A variable that the others predict exactly keeps a little of its penalty.
    const double before = std::exchange(deviation_, std::sqrt(std::max(variance, 1e-4)));
    return ++round_ < most_rounds && deviation_ <= 0.99 * before;
}

arma::mat lasso_regressions(const arma::mat& correlations, double count, Context& context) {
    const std::size_t width = correlations.n_cols;
    arma::mat weights(width, width);
    context.parallel_for(width, [&](std::size_t i) {
        context.check_cancelled();
        const std::span own(weights.colptr(i), width);
        const std::span target(correlations.colptr(i), width);
        sparse::Lasso lasso;
        ScaledPenalty scaled(width, count);
        for (bool goes_on = true; goes_on;) {
            const std::vector<double> penalties(width, scaled.penalty());
            const std::vector<double>& product = lasso.solve(
                {.gram = correlations, .target = target, .penalties = penalties, .excluded = i},
                own, scaled.tolerance());
            double variance = 1.0;
            for (std::size_t k = 0; k < width; ++k) {
                variance += own[k] * (product[k] - (2.0 * target[k]));
            }
            goes_on = scaled.advance(variance);
        }
    });
    return weights;
}

} // namespace ebmlab::significance
