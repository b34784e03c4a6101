#pragma once

#include "common/network/tiles.hpp"

#include <ebmlab/context.hpp>

namespace ebmlab::significance {

/// How alike the residuals of neighbouring rows are, from one block of rows after another.
class SerialSums {
public:
    explicit SerialSums(std::size_t width) : last_(width), products_(width), squares_(width) {}

    void add(const arma::mat& block);
    /// The columns that get a factor. None, unless there are two.
    [[nodiscard]] std::vector<std::size_t> columns(const Sampling& sampling) const;

private:
    std::vector<double> last_;
    std::vector<double> products_;
    std::vector<double> squares_;
    double rows_ = 0.0;
};

/// For each pair of columns, the factor by which dependence among the rows raises the variance of
/// the sum of their products. It is at least 1.
///
/// It is Bartlett's factor over all lags. Rows that count as fewer give at least that loss on
/// average. Where nothing is said of the rows, only columns with a clear memory get a factor.
class Dependence {
public:
    Dependence(const arma::mat& residuals, const Sampling& sampling, Context& context);

    /// Empty when all pairs have a factor of 1.
    [[nodiscard]] arma::mat among(const network::Tile& tile) const;

private:
    /// A periodogram over the root of its length for each column, or zeros if it has no memory.
    arma::mat powers_;
    double scale_ = 1.0;
};

/// Those factors for all pairs.
arma::mat dependence_factors(const arma::mat& residuals, const Sampling& sampling,
                             Context& context);

/// The odds of a gap in the column.
double odds_of_gap(const arma::uchar_mat& observed, std::size_t column);
/// The share of their variance that a variable's pairs gain from the gaps of one that it is linked
/// to.
double cost_of_gaps(double odds, double squared_link);

/// Multiplies those factors by what the gaps of third variables cost each pair: the links to a
/// variable are learnt from its observed cells alone. `squared_link` is a squared partial
/// correlation. `observed` may be empty.
void add_cost_of_gaps(arma::mat& factors, const arma::uchar_mat& observed,
                      const std::function<double(std::size_t, std::size_t)>& squared_link);

} // namespace ebmlab::significance
