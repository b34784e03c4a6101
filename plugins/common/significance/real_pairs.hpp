#pragma once

#include "common/significance/pair_tests.hpp"

// The test of one pair of real variables i and j, from their residuals e. docs/methods/edges.md
// derives it. Inline, as a wide table has hundreds of millions of pairs.
namespace ebmlab::significance {

/// Sums over the rows that show both. `iiij` is that of e_i^3 e_j.
struct PairSums {
    double rows;
    double ii;
    double jj;
    double ij;
    /// False for a covariance without rows, which has none of those below.
    bool has_fourth_powers = false;
    double iijj = 0.0;
    /// These count only where one variable helps to predict the other.
    double iiii = 0.0;
    double jjjj = 0.0;
    double iiij = 0.0;
    double ijjj = 0.0;
};

/// The weight of i in the regression of j, and the other way round.
struct MutualWeights {
    double a = 0.0;
    double b = 0.0;
};

/// A pair's residuals, each with the other variable put back: u = e_i + b e_j and v = e_j + a e_i.
struct Paired {
    double correlation = arma::datum::nan;
    /// The variance of the correlation times the number of rows: 1 for plain Gaussian rows.
    double spread = 1.0;
    double rows = 0.0;
};

inline Paired pair_up(const PairSums& sums, MutualWeights weights) {
    const auto [a, b] = weights;
    const double c = 1.0 + (a * b);
    const double norms = (sums.ii + (2.0 * b * sums.ij) + (b * b * sums.jj)) *
                         (sums.jj + (2.0 * a * sums.ij) + (a * a * sums.ii));
    Paired pair{.rows = sums.rows};
    constexpr double fewest_rows = 5.0;
    if (norms <= 0.0 || pair.rows < fewest_rows) {
        return pair;
    }
    pair.correlation =
        std::clamp(((a * sums.ii) + (c * sums.ij) + (b * sums.jj)) / std::sqrt(norms), -1.0, 1.0);
    if (sums.has_fourth_powers) {
        const double fourth = (a * a * sums.iiii) + (b * b * sums.jjjj) +
                              (2.0 * c * ((a * sums.iiij) + (b * sums.ijjj))) +
                              (((c * c) + (2.0 * a * b)) * sums.iijj);
        pair.spread =
            pair.rows * fourth / (norms * (1.0 + (2.0 * pair.correlation * pair.correlation)));
    }
    return pair;
}

/// What a variable's regression brings to the tests of its pairs.
struct Regression {
    double terms;
    /// Of its residual, in all rows.
    double variance;
    /// Under the lasso a residual's covariance with its variable exceeds its variance. This is the
    /// second over the first.
    double gain;
};

/// What the tests of all pairs share.
struct PairScale {
    double effective_count;
    /// A pair's own spread is noisy, and one that is low by chance would make a false edge.
    double least_spread = 1.0;
    /// Weights that come from the rows themselves add to the variance (Tyler, 1982).
    double reweighting = 1.0;

    /// The standard error of the correlation, or NaN if there is no test.
    [[nodiscard]] double error_of(const Paired& pair, const Regression& i, const Regression& j,
                                  double dependence) const {
        const double left = effective_count - 1.0 - (0.5 * (i.terms + j.terms));
        if (std::isnan(pair.correlation) || left <= 0.0) {
            return arma::datum::nan;
        }
        return std::sqrt(std::max(pair.spread, least_spread) * reweighting * dependence *
                         effective_count / (pair.rows * left));
    }
};

double reweighting_of(const Sampling& sampling, std::size_t width);

/// From the mean and the median over all pairs.
double least_spread_of(double mean, double median);

/// Without its q-value.
PairTest conclude(const Paired& pair, double error, const Regression& i, const Regression& j,
                  MutualWeights weights);

/// With few true edges, the z within ±3 have a mean square near 1.
struct Bulk {
    double squares = 0.0;
    double count = 0.0;

    void add(double z) {
        if (std::abs(z) < 3.0) {
            squares += z * z;
            count += 1.0;
        }
    }
    [[nodiscard]] bool looks_dense(std::size_t width) const;
};

/// Rows with each column centred, each row multiplied by the root of its weight, and each column at
/// a mean square of 1. A constant column becomes zeros.
class StandardRows {
public:
    explicit StandardRows(const RealEvidence& evidence);

    [[nodiscard]] std::size_t height() const { return rows_.height(); }
    [[nodiscard]] arma::mat all() const;
    void for_each_block(const std::function<void(std::size_t, arma::mat&)>& visit) const;

private:
    void standardise(std::size_t first, arma::mat& block) const;

    RowView rows_;
    arma::vec roots_;
    arma::rowvec means_;
    arma::rowvec scales_;
};

} // namespace ebmlab::significance
