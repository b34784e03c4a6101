#pragma once

#include "common/significance/dependence.hpp"
#include "common/significance/real_pairs.hpp"
#include "common/significance/wide_regressions.hpp"

namespace ebmlab::significance {

/// The residuals of a wide table, from which any pair's sums are made when they are needed.
class WidePairs {
public:
    WidePairs(const RealEvidence& evidence, Context& context);

    [[nodiscard]] std::size_t width() const { return residuals_.n_cols; }
    [[nodiscard]] const Regression& regression(std::size_t i) const { return regressions_[i]; }

    /// `first` is less than `second`.
    [[nodiscard]] PairTest test(std::size_t first, std::size_t second,
                                const PairScale& scale) const;

    /// Calls `visit(first, second, paired, dependence)` for each pair of the stripe.
    template <class Visit> void scan(std::size_t stripe, const Visit& visit) const {
        for (const network::Tile& tile : network::tiles_of_stripe(width(), stripe)) {
            const TileSums sums = sums_of(tile);
            const std::size_t top = tile.rows[0];
            for (std::size_t column = 0; column < tile.columns.n_elem; ++column) {
                const std::size_t j = tile.columns[column];
                auto link = std::ranges::lower_bound(links_[j], top, {}, &Link::first);
                for (std::size_t row = 0, end = tile.rows_before(column); row < end; ++row) {
                    const std::size_t i = top + row;
                    const double serial = sums.serial.empty() ? 1.0 : sums.serial.at(row, column);
                    if (link != links_[j].end() && link->first == i) {
                        visit(i, j, pair_up(sums_of(i, j), link->weights),
                              serial * gap_factor(i, j, link->gap_cost));
                        ++link;
                    } else {
                        visit(i, j, pair_up(unlinked_sums(sums, row, column, i, j), {}),
                              serial * gap_factor(i, j, 0.0));
                    }
                }
            }
        }
    }

private:
    /// A pair of which one variable helps to predict the other, kept under its second.
    struct Link {
        std::size_t first;
        MutualWeights weights = {};
        /// What the gaps of each would cost the other's pairs.
        double gap_cost = 0.0;
    };
    /// As in PairSums. The first three are empty without gaps.
    struct TileSums {
        arma::mat rows;
        arma::mat ii;
        arma::mat jj;
        arma::mat ij;
        arma::mat iijj;
        arma::mat serial;
    };

    void link_up(const std::vector<std::vector<Term>>& terms, const arma::uchar_mat& observed);
    [[nodiscard]] TileSums sums_of(const network::Tile& tile) const;
    [[nodiscard]] PairSums sums_of(std::size_t i, std::size_t j) const;

    [[nodiscard]] PairSums unlinked_sums(const TileSums& sums, std::size_t row, std::size_t column,
                                         std::size_t i, std::size_t j) const {
        const bool has_gaps = !shown_.empty();
        return {.rows =
                    has_gaps ? sums.rows.at(row, column) : static_cast<double>(residuals_.n_rows),
                .ii = has_gaps ? sums.ii.at(row, column) : own_squares_[i],
                .jj = has_gaps ? sums.jj.at(row, column) : own_squares_[j],
                .ij = sums.ij.at(row, column),
                .has_fourth_powers = true,
                .iijj = sums.iijj.at(row, column)};
    }
    [[nodiscard]] double gap_factor(std::size_t i, std::size_t j, double mutual_cost) const {
        return 1.0 + gap_costs_[i] + gap_costs_[j] - mutual_cost;
    }

    /// Zero in a gap.
    arma::mat residuals_;
    arma::mat squares_;
    arma::rowvec own_squares_;
    /// 1 for an observed cell. Empty without gaps.
    arma::mat shown_;
    std::vector<Regression> regressions_;
    std::vector<std::vector<Link>> links_;
    std::vector<double> gap_costs_;
    std::optional<Dependence> dependence_;
};

} // namespace ebmlab::significance
