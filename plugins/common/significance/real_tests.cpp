#include "common/significance/dependence.hpp"
#include "common/significance/real_pairs.hpp"
#include "common/significance/regressions.hpp"

namespace ebmlab::significance {
namespace {

/// Sums over the rows that show both variables of a pair. With e for residuals, `powers_31(i, j)`
/// is that of e_i^3 e_j. Those with a 0 are empty without gaps, and the fourth ones without rows.
struct ResidualSums {
    arma::mat powers_11;
    arma::mat powers_22 = {};
    arma::mat powers_31 = {};
    arma::mat powers_00 = {};
    arma::mat powers_20 = {};
    arma::mat powers_40 = {};
    /// Of each variable's residual, in all rows.
    arma::vec variances = {};
    arma::mat dependence = {};
    double reweighting = 1.0;
};

void add_products(arma::mat& sum, const arma::mat& one, const arma::mat& other) {
    if (sum.empty()) {
        sum.zeros(one.n_cols, other.n_cols);
    }
    sum += one.t() * other;
}

ResidualSums sums_of_rows(const StandardRows& rows, const arma::mat& weights,
                          const Sampling& sampling, Context& context) {
    const arma::uchar_mat& observed = sampling.observed;
    const auto shown_in = [&](std::size_t first, const arma::mat& block) {
        return arma::conv_to<arma::mat>::from(observed.rows(first, first + block.n_rows - 1));
    };
    ResidualSums sums{.powers_11 = {}, .variances = arma::vec(weights.n_cols)};
    SerialSums serial(weights.n_cols);
    rows.for_each_block([&](std::size_t first, arma::mat& residuals) {
        context.check_cancelled();
        residuals -= arma::mat(residuals * weights);
        sums.variances +=
            arma::sum(arma::square(residuals)).t() / static_cast<double>(rows.height());
        const arma::mat shown = observed.empty() ? arma::mat() : shown_in(first, residuals);
        if (!observed.empty()) {
            residuals %= shown;
        }
        serial.add(residuals);
        const arma::mat squares = arma::square(residuals);
        add_products(sums.powers_11, residuals, residuals);
        add_products(sums.powers_22, squares, squares);
        add_products(sums.powers_31, squares % residuals, residuals);
        if (!observed.empty()) {
            add_products(sums.powers_00, shown, shown);
            add_products(sums.powers_20, squares, shown);
            add_products(sums.powers_40, arma::square(squares), shown);
        }
    });
    // Only dependent rows need all residuals at once.
    if (!serial.columns(sampling).empty()) {
        arma::mat all(rows.height(), weights.n_cols, arma::fill::none);
        rows.for_each_block([&](std::size_t first, arma::mat& residuals) {
            residuals -= arma::mat(residuals * weights);
            all.rows(first, first + residuals.n_rows - 1) =
                observed.empty() ? residuals : arma::mat(residuals % shown_in(first, residuals));
        });
        sums.dependence = dependence_factors(all, sampling, context);
    }
    add_cost_of_gaps(sums.dependence, observed, [&](std::size_t i, std::size_t k) {
        return weights.at(i, k) * weights.at(k, i);
    });
    sums.reweighting = reweighting_of(sampling, weights.n_cols);
    return sums;
}

PairSums sums_of_pair(const ResidualSums& sums, std::size_t i, std::size_t j, double rows) {
    const auto own = [](const arma::mat& gappy, const arma::mat& whole, std::size_t one,
                        std::size_t other) {
        return gappy.empty() ? whole.at(one, one) : gappy.at(one, other);
    };
    PairSums pair{.rows = sums.powers_00.empty() ? rows : sums.powers_00.at(i, j),
                  .ii = own(sums.powers_20, sums.powers_11, i, j),
                  .jj = own(sums.powers_20, sums.powers_11, j, i),
                  .ij = sums.powers_11.at(i, j),
                  .has_fourth_powers = !sums.powers_22.empty()};
    if (pair.has_fourth_powers) {
        pair.iijj = sums.powers_22.at(i, j);
        pair.iiii = own(sums.powers_40, sums.powers_22, i, j);
        pair.jjjj = own(sums.powers_40, sums.powers_22, j, i);
        pair.iiij = sums.powers_31.at(i, j);
        pair.ijjj = sums.powers_31.at(j, i);
    }
    return pair;
}

double least_spread(const std::vector<Paired>& pairs) {
    std::vector<double> spreads;
    double sum = 0.0;
    for (const Paired& pair : pairs) {
        if (!std::isnan(pair.correlation)) {
            sum += spreads.emplace_back(pair.spread);
        }
    }
    if (spreads.empty()) {
        return 1.0;
    }
    const auto middle = spreads.begin() + (std::ssize(spreads) / 2);
    std::ranges::nth_element(spreads, middle);
    return least_spread_of(sum / static_cast<double>(spreads.size()), *middle);
}

bool looks_dense(const PairTests& tests) {
    Bulk bulk;
    for (const PairTest& test : tests.pairs) {
        bulk.add(test.z);
    }
    return bulk.looks_dense(tests.width);
}

class RealTester {
public:
    using SumsOf = std::function<ResidualSums(const arma::mat& weights)>;

    RealTester(arma::mat correlations, double rows, double effective_count, SumsOf sums_of)
        : correlations_(std::move(correlations)), rows_(rows), effective_count_(effective_count),
          sums_of_(std::move(sums_of)) {}

    /// Least squares presumes nothing, but spends a row on each variable.
    PairTests run(Context& context) const {
        const auto width = static_cast<double>(correlations_.n_cols);
        const double rows_per_variable = effective_count_ / width;
        const arma::mat full =
            rows_per_variable >= 2.0 ? full_regressions(correlations_) : arma::mat();
        // Among few pairs, a dense network cannot be told from a sparse one.
        if (!full.empty() && rows_per_variable >= (width <= 30.0 ? 5.0 : 10.0)) {
            return with(full);
        }
        PairTests tests = with(lasso_regressions(correlations_, effective_count_, context));
        if (!looks_dense(tests)) {
            return tests;
        }
        if (!full.empty()) {
            return with(full);
        }
        tests.is_too_dense = true;
        for (PairTest& test : tests.pairs) {
            test.low = test.high = arma::datum::nan;
        }
        return tests;
    }

private:
    [[nodiscard]] PairTests with(const arma::mat& weights) const {
        const std::size_t width = weights.n_cols;
        const ResidualSums sums = sums_of_(weights);
        std::vector<Paired> paired;
        paired.reserve(network::pair_count(width));
        const auto mutual = [&](std::size_t i, std::size_t j) {
            return MutualWeights{.a = weights.at(i, j), .b = weights.at(j, i)};
        };
        std::vector<Regression> regressions;
        for (std::size_t j = 0; j < width; ++j) {
            double terms = 0.0;
            double unexplained = 1.0;
            for (std::size_t i = 0; i < width; ++i) {
                terms += weights.at(i, j) != 0.0 ? 1.0 : 0.0;
                unexplained -= weights.at(i, j) * correlations_.at(i, j);
                if (i < j) {
                    paired.push_back(pair_up(sums_of_pair(sums, i, j, rows_), mutual(i, j)));
                }
            }
            regressions.push_back({.terms = terms,
                                   .variance = sums.variances[j],
                                   .gain = std::min(1.0, sums.variances[j] / unexplained)});
        }
        const PairScale scale{.effective_count = effective_count_,
                              .least_spread = sums.powers_22.empty() ? 1.0 : least_spread(paired),
                              .reweighting = sums.reweighting};

        PairTests tests{.domain = Domain::real, .width = width, .pairs = {}};
        tests.pairs.reserve(paired.size());
        for (std::size_t j = 1; j < width; ++j) {
            for (std::size_t i = 0; i < j; ++i) {
                const Paired& pair = paired[place_of(i, j)];
                const double error =
                    scale.error_of(pair, regressions[i], regressions[j],
                                   sums.dependence.empty() ? 1.0 : sums.dependence.at(i, j));
                tests.pairs.push_back(
                    conclude(pair, error, regressions[i], regressions[j], mutual(i, j)));
            }
        }
        set_q_values(tests.pairs);
        return tests;
    }

    arma::mat correlations_;
    double rows_;
    double effective_count_;
    SumsOf sums_of_;
};

} // namespace

PairTests test_real_rows(const RealEvidence& evidence, Context& context) {
    const StandardRows rows(evidence);
    arma::mat correlations;
    rows.for_each_block([&](std::size_t /*first*/, const arma::mat& block) {
        add_products(correlations, block, block);
    });
    const auto count = static_cast<double>(rows.height());
    const auto sums_of = [&](const arma::mat& weights) {
        return sums_of_rows(rows, weights, evidence.sampling, context);
    };
    return RealTester(correlations_of(correlations), count, evidence.effective_count, sums_of)
        .run(context);
}

PairTests test_covariance(const arma::mat& covariance, double count, Context& context) {
    // A population counts as so many rows that only rounding errors stay hidden.
    count = std::min(count, 1e14);
    const arma::mat correlations = correlations_of(covariance);
    const auto sums_of = [&](arma::mat filters) {
        filters.diag().fill(-1.0);
        ResidualSums sums{.powers_11 = {}};
        add_products(sums.powers_11, filters, correlations * filters);
        sums.variances = sums.powers_11.diag();
        return sums;
    };
    return RealTester(correlations, count, count, sums_of).run(context);
}

} // namespace ebmlab::significance
