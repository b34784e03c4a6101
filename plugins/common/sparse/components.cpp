#include "common/sparse/components.hpp"

#include "common/network/strengths.hpp"
#include "common/network/tiles.hpp"

#include <numeric>

namespace ebmlab::sparse {

Components::Components(std::size_t width) : earlier_(width), sizes_(width, 1) {
    std::iota(earlier_.begin(), earlier_.end(), 0);
}

std::size_t Components::first_of(std::size_t variable) {
    while (earlier_[variable] != variable) {
        variable = earlier_[variable] = earlier_[earlier_[variable]];
    }
    return variable;
}

void Components::link_up_to(std::size_t one, std::size_t other, std::size_t most) {
    if (sizes_[first_of(one)] + sizes_[first_of(other)] <= most) {
        link(one, other);
    }
}

void Components::link(std::size_t one, std::size_t other) {
    ++links_;
    one = first_of(one);
    other = first_of(other);
    if (one != other) {
        const auto [first, second] = std::minmax(one, other);
        earlier_[second] = first;
        sizes_[first] += sizes_[second];
        largest_ = std::max(largest_, sizes_[first]);
    }
}

std::vector<arma::uvec> Components::members() const {
    std::vector<std::vector<arma::uword>> lists;
    std::vector<std::size_t> list_of(earlier_.size());
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
        list_of[i] = earlier_[i] == i ? lists.size() : list_of[earlier_[i]];
        lists.resize(std::max(lists.size(), list_of[i] + 1));
        lists[list_of[i]].push_back(i);
    }
    return {lists.begin(), lists.end()};
}

Components components_of(const Symmetric& covariance, const arma::vec& prices,
                         const std::function<bool(const Components&)>& is_enough) {
    Components components(prices.n_elem);
    for (std::size_t stripe = 0; stripe < network::stripe_count(prices.n_elem); ++stripe) {
        for (const network::Tile& tile : network::tiles_of_stripe(prices.n_elem, stripe)) {
            const arma::mat block = covariance.block(tile.rows, tile.columns);
            const double* row_prices = &prices[tile.rows[0]];
            for (std::size_t j = 0; j < block.n_cols; ++j) {
                const double* entries = block.colptr(j);
                const double price = prices[tile.columns[j]];
                for (std::size_t i = 0, end = tile.rows_before(j); i < end; ++i) {
                    if (std::abs(entries[i]) > row_prices[i] * price) {
                        components.link(tile.rows[i], tile.columns[j]);
                    }
                }
            }
        }
        if (is_enough(components)) {
            break;
        }
    }
    return components;
}

std::vector<arma::uvec> clusters_of(const Objective& objective, std::size_t most,
                                    const Context& context) {
    const auto find = [&] {
        const Moments& moments = objective.moments();
        arma::vec weights = 1.0 / arma::sqrt(moments.variances());
        weights.replace(arma::datum::inf, 0.0);
        const auto correlations = [&](const arma::uvec& rows, const arma::uvec& columns) {
            arma::mat block = moments.form().block(rows, columns);
            block.each_col() %= arma::vec(weights.elem(rows));
            block.each_row() %= arma::rowvec(weights.elem(columns).t());
            return block;
        };
        constexpr std::size_t links_per_variable = 10;
        Components clusters(weights.n_elem);
        for (const network::Edge& link : network::strongest_pairs(
                 weights.n_elem, links_per_variable * weights.n_elem, correlations, context)) {
            clusters.link_up_to(link.first, link.second, most);
        }
        return clusters.members();
    };
    return objective.has_raw_moments() ? objective.samples().memo().get<std::vector<arma::uvec>>(
                                             fmt::format("clusters of {}", most), find)
                                       : find();
}

} // namespace ebmlab::sparse
