#include "common/blend/sparse_members.hpp"

namespace ebmlab::blend {
namespace {

constexpr std::size_t pilot_member = 1;

/// A constant variable gets the average variance.
arma::vec inverse_deviations_of(const arma::mat& covariance) {
    const double typical = arma::trace(covariance) / static_cast<double>(covariance.n_rows);
    if (typical <= 0.0) {
        throw Skipped("no variable varies");
    }
    arma::vec weights(covariance.n_rows);
    for (std::size_t i = 0; i < weights.n_elem; ++i) {
        weights[i] = 1.0 / std::sqrt(covariance(i, i) > 0.0 ? covariance(i, i) : typical);
    }
    return weights;
}

arma::mat scaled_by(arma::mat matrix, const arma::vec& weights) {
    for (std::size_t j = 0; j < matrix.n_cols; ++j) {
        for (std::size_t i = 0; i < matrix.n_rows; ++i) {
            matrix.at(i, j) *= weights[i] * weights[j];
        }
    }
    return matrix;
}

arma::mat penalties_of(const LassoMember& member, double unit, std::size_t width,
                       const std::vector<arma::mat>& earlier) {
    arma::mat penalties(width, width);
    penalties.fill(member.penalty * unit);
    for (std::size_t j = 0; member.is_adaptive && j < width; ++j) {
        const arma::mat& pilot = earlier[pilot_member];
        for (std::size_t i = 0; i < width; ++i) {
            const double partial = pilot.at(i, j) / std::sqrt(pilot.at(i, i) * pilot.at(j, j));
            penalties.at(i, j) /= 1.0 + (std::abs(partial) / (0.25 * unit));
        }
    }
    return penalties;
}

/// Moves W towards the correlations until it is within the penalties. It stays positive definite.
void pull_within(arma::mat& dual, const arma::mat& correlations, const arma::mat& penalties) {
    double excess = 1.0;
    for (std::size_t cell = 0; cell < dual.n_elem; ++cell) {
        excess = std::max(excess, std::abs(dual[cell] - correlations[cell]) / penalties[cell]);
    }
    for (std::size_t cell = 0; cell < dual.n_elem; ++cell) {
        dual[cell] = correlations[cell] + ((dual[cell] - correlations[cell]) / excess);
    }
}

/// `expected_move` sets how exact the first regressions are.
void converge(sparse::DualAscent& ascent, const arma::mat& correlations, const arma::mat& penalties,
              double expected_move, double tolerance, const Context& context) {
    constexpr int most_sweeps = 200;
    const double least_penalty = penalties.min();
    double change = expected_move;
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        context.check_cancelled();
        const auto stride = sparse::Stride::after(change, least_penalty);
        change = 0.0;
        for (std::size_t column = 0; column < correlations.n_cols; ++column) {
            change = std::max(change, ascent.update(column, correlations.colptr(column),
                                                    penalties.colptr(column), 1.0, stride));
            if (change >= sparse::DualAscent::diverged) {
                throw Skipped("the covariance is too close to singular for its lassos");
            }
        }
        if (std::max(change, stride.accuracy) <= tolerance) {
            return;
        }
    }
}

arma::mat definite_precision(const sparse::DualAscent& ascent, const arma::vec& weights) {
    arma::mat precision(ascent.precision(weights));
    if (arma::mat factor; precision.is_finite() && arma::chol(factor, precision, "lower")) {
        return precision;
    }
    if (!arma::inv_sympd(precision, ascent.dual)) {
        throw Skipped("the covariance is too close to singular for its lassos");
    }
    return scaled_by(std::move(precision), weights);
}

} // namespace

std::vector<arma::mat> SparseMembers::fit(const arma::mat& covariance, const Context& context) {
    const std::size_t width = covariance.n_rows;
    const arma::vec weights = inverse_deviations_of(covariance);
    arma::mat correlations = scaled_by(covariance, weights);
    correlations.diag().ones();
    const arma::mat identity = arma::eye(width, width);
    const double unit =
        std::sqrt(std::log(std::max(static_cast<double>(width), 2.0)) / std::max(count_, 1.0));

    const bool is_first = solutions_.empty();
    solutions_.resize(lasso_members.size());
    std::vector<arma::mat> precisions;
    for (std::size_t k = 0; k < lasso_members.size(); ++k) {
        const arma::mat penalties = penalties_of(lasso_members[k], unit, width, precisions);
        sparse::DualAscent& ascent = solutions_[k];
        if (is_first) {
            ascent =
                k == 0 ? sparse::DualAscent{.dual = identity,
                                            .regressions = std::vector<sparse::Coefficients>(width),
                                            .lasso = {}}
                       : solutions_[std::min(k - 1, pilot_member)];
            pull_within(ascent.dual, correlations, penalties);
        }
        converge(ascent, correlations, penalties, is_first ? 1.0 : 1e3 * tolerance_, tolerance_,
                 context);
        precisions.push_back(definite_precision(ascent, weights));
    }
    precisions.push_back(scaled_by(identity, weights));
    return precisions;
}

} // namespace ebmlab::blend
