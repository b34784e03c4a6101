#include "common/significance/wide_pairs.hpp"

namespace ebmlab::significance {

WidePairs::WidePairs(const RealEvidence& evidence, Context& context) {
    const arma::mat rows = StandardRows(evidence).all();
    const std::vector<std::vector<Term>> terms =
        wide_regressions(rows, evidence.effective_count, context);
    residuals_.set_size(arma::size(rows));
    for (std::size_t j = 0; j < rows.n_cols; ++j) {
        const arma::vec residual = residual_of(rows, j, terms[j]);
        const double variance = arma::mean(arma::square(residual));
        const double unexplained = terms[j].empty() ? 1.0 : arma::mean(residual % rows.col(j));
        regressions_.push_back({.terms = static_cast<double>(terms[j].size()),
                                .variance = variance,
                                .gain = std::min(1.0, variance / unexplained)});
        residuals_.col(j) = residual;
    }
    const arma::uchar_mat& observed = evidence.sampling.observed;
    if (!observed.empty()) {
        shown_ = arma::conv_to<arma::mat>::from(observed);
        residuals_ %= shown_;
    }
    squares_ = arma::square(residuals_);
    own_squares_ = arma::sum(squares_);
    dependence_.emplace(residuals_, evidence.sampling, context);
    link_up(terms, observed);
}

void WidePairs::link_up(const std::vector<std::vector<Term>>& terms,
                        const arma::uchar_mat& observed) {
    std::map<std::pair<std::size_t, std::size_t>, MutualWeights> by_second;
    for (std::size_t target = 0; target < terms.size(); ++target) {
        for (const auto& [variable, weight] : terms[target]) {
            MutualWeights& pair =
                by_second[{std::max(target, variable), std::min(target, variable)}];
            (variable < target ? pair.a : pair.b) = weight;
        }
    }
    links_.resize(width());
    gap_costs_.resize(width());
    for (const auto& [pair, weights] : by_second) {
        const auto [j, i] = pair;
        Link& link = links_[j].emplace_back(Link{.first = i, .weights = weights});
        if (!observed.empty()) {
            const double to_i = cost_of_gaps(odds_of_gap(observed, j), weights.a * weights.b);
            const double to_j = cost_of_gaps(odds_of_gap(observed, i), weights.a * weights.b);
            gap_costs_[i] += to_i;
            gap_costs_[j] += to_j;
            link.gap_cost = to_i + to_j;
        }
    }
}

WidePairs::TileSums WidePairs::sums_of(const network::Tile& tile) const {
    const auto with_gaps = [&](const arma::mat& left, const arma::mat& right) {
        return shown_.empty() ? arma::mat() : network::products_of(left, right, tile);
    };
    return {.rows = with_gaps(shown_, shown_),
            .ii = with_gaps(squares_, shown_),
            .jj = with_gaps(shown_, squares_),
            .ij = network::products_of(residuals_, residuals_, tile),
            .iijj = network::products_of(squares_, squares_, tile),
            .serial = dependence_->among(tile)};
}

PairSums WidePairs::sums_of(std::size_t i, std::size_t j) const {
    PairSums sums{.rows = 0.0, .ii = 0.0, .jj = 0.0, .ij = 0.0, .has_fourth_powers = true};
    for (std::size_t row = 0; row < residuals_.n_rows; ++row) {
        if (!shown_.empty() && shown_.at(row, i) * shown_.at(row, j) == 0.0) {
            continue;
        }
        const double ii = squares_.at(row, i);
        const double jj = squares_.at(row, j);
        const double ij = residuals_.at(row, i) * residuals_.at(row, j);
        sums.rows += 1.0;
        sums.ii += ii;
        sums.jj += jj;
        sums.ij += ij;
        sums.iijj += ii * jj;
        sums.iiii += ii * ii;
        sums.jjjj += jj * jj;
        sums.iiij += ii * ij;
        sums.ijjj += ij * jj;
    }
    return sums;
}

PairTest WidePairs::test(std::size_t first, std::size_t second, const PairScale& scale) const {
    const auto found = std::ranges::lower_bound(links_[second], first, {}, &Link::first);
    const Link link =
        found != links_[second].end() && found->first == first ? *found : Link{.first = first};
    const Paired pair = pair_up(sums_of(first, second), link.weights);
    const arma::mat serial =
        dependence_->among({.rows = index_range(first, 1), .columns = index_range(second, 1)});
    const double error = scale.error_of(pair, regressions_[first], regressions_[second],
                                        (serial.empty() ? 1.0 : serial[0]) *
                                            gap_factor(first, second, link.gap_cost));
    return conclude(pair, error, regressions_[first], regressions_[second], link.weights);
}

} // namespace ebmlab::significance
