#include "common/sparse/components.hpp"

#include "common/network/tiles.hpp"

#include <numeric>

namespace ebmlab::sparse {

Components::Components(std::size_t width) : earlier_(width), sizes_(width, 1) {
    std::iota(earlier_.begin(), earlier_.end(), 0);
}

void Components::link(std::size_t one, std::size_t other) {
    const auto first_of = [&](std::size_t i) {
        while (earlier_[i] != i) {
            i = earlier_[i] = earlier_[earlier_[i]];
        }
        return i;
    };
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
                         const std::function<void(const Components&)>& check) {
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
        check(components);
    }
    return components;
}

} // namespace ebmlab::sparse
