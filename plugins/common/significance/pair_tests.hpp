#pragma once

#include "common/network/strengths.hpp"

#include <ebmlab/context.hpp>

// Which pairs of variables are linked directly. docs/methods/edges.md has the mathematics.
namespace ebmlab::significance {

/// What is NaN could not be told: all of it for a pair that cannot be tested.
struct PairTest {
    /// The partial correlation, the coupling or the partial Cramér's V, without shrinkage.
    double estimate = arma::datum::nan;
    /// The ends of its 95% interval.
    double low = arma::datum::nan;
    double high = arma::datum::nan;
    /// The standard error of a coupling, or of the atanh of a partial correlation.
    double error = arma::datum::nan;
    /// Standard normal where there is no link.
    double z = arma::datum::nan;
    double q_value = arma::datum::nan;
};

/// `first` is less than `second`.
inline std::size_t place_of(std::size_t first, std::size_t second) {
    return (second * (second - 1) / 2) + first;
}

struct ListedPair {
    std::uint32_t first;
    std::uint32_t second;
    double z;
    double q_value = arma::datum::nan;

    [[nodiscard]] std::size_t place() const { return place_of(first, second); }
};

/// What is kept of the tests of a wide table.
struct Shortlist {
    /// Those with the strongest evidence, in the order of their places.
    std::vector<ListedPair> listed;
    std::size_t tested;
    double median_error;
    /// Any pair's test, with the q-value that it has if it is not listed: good to three digits.
    std::function<PairTest(std::size_t, std::size_t)> test;
};

struct PairTests {
    Domain domain;
    std::size_t width;
    /// See place_of(). Empty if there is a shortlist.
    std::vector<PairTest> pairs;
    /// The tests presume a sparse network, and the data show a dense one. There are no intervals.
    bool is_too_dense = false;
    std::optional<Shortlist> shortlist = {};

    /// `first` is less than `second`.
    [[nodiscard]] PairTest at(std::size_t first, std::size_t second) const;

    /// Visits the shortlist, or else all pairs, in the order of their places.
    template <class Visit> void for_each_listed(const Visit& visit) const {
        if (shortlist) {
            std::ranges::for_each(shortlist->listed, visit);
            return;
        }
        const PairTest* test = pairs.data();
        for (std::uint32_t second = 1; second < width; ++second) {
            for (std::uint32_t first = 0; first < second; ++first, ++test) {
                visit(ListedPair{first, second, test->z, test->q_value});
            }
        }
    }
};

/// The z beyond which the normal law has 2.5% of its weight.
inline constexpr double z_95 = 1.959963984540054;

/// Two-sided.
double p_value_of(double z);
/// Its inverse, for a p-value from 1e-290 to 1.
double z_of(double p_value);

/// Sets each `q_value` from the `z` of all, by Benjamini and Hochberg.
void set_q_values(std::vector<PairTest>& tests);

/// What passes at a false discovery rate.
struct Discoveries {
    /// With their estimates, the strongest first.
    std::vector<network::Edge> edges;
    std::size_t tested = 0;
    /// How many of the edges are expected to be false, at most.
    double false_count = 0.0;
    /// The size of z from which a pair is found.
    double least_z = 0.0;
    /// The strength at which a typical pair would reach that, or that of a weaker found edge.
    /// Infinite if none would.
    double weakest_visible = 0.0;
};

Discoveries discover(const PairTests& tests, double rate);

/// As in "about 3 of them may be false".
std::string false_count_words(double count);

/// Complete rows, and how they were drawn.
struct Evidence {
    /// -1 and +1, or levels. Except among spins, a gap holds a draw given the row's other cells.
    arma::mat rows;
    /// Its `observed` marks the cells that are data.
    Sampling sampling;
    double effective_count;
};

/// The same for real rows, which are read a block at a time.
struct RealEvidence {
    RowView rows;
    Sampling sampling;
    double effective_count;
};

/// Regresses each variable on the others, and tests each pair's residuals.
PairTests test_real_rows(const RealEvidence& evidence, Context& context);
/// The same by the lasso, for a table with too many pairs to keep. It lists all that could be found
/// at the false discovery rate, and others up to `listed` in all.
PairTests test_wide_rows(const RealEvidence& evidence, double rate, std::size_t listed,
                         Context& context);
/// The same from a covariance alone, for which the rows must be Gaussian.
PairTests test_covariance(const arma::mat& covariance, double count, Context& context);
/// Predicts each spin of a pair from all but the other, and tests the residuals.
PairTests test_spins(Evidence evidence, Context& context);

/// The same for categories, by a chi-square over the products of the pair's residuals.
PairTests test_categories(const Evidence& evidence, const Variables& variables, Context& context);

/// The tests on the rows of a fit. Its model only fills their gaps. Throws Skipped with the reason
/// when there can be none. Those of a wide table serve for discover() up to `rate` only.
PairTests test_pairs(const Fit& fit, double rate, Context& context);
/// The tests on rows that no model has seen. Heavy tails are weighted down first. With `axes`, as
/// in DataView, they are of the file's columns.
PairTests test_pairs(const Samples& samples, const arma::mat& axes, Context& context);

} // namespace ebmlab::significance
