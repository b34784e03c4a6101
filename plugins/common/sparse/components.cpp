#include "common/sparse/components.hpp"

#include <numeric>

namespace ebmlab::sparse {

Components::Components(std::size_t width) : earlier_(width) {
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
    earlier_[std::max(one, other)] = std::min(one, other);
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

Components components_of(const arma::mat& covariance, const arma::vec& prices) {
    Components components(prices.n_elem);
    for (std::size_t j = 0; j < prices.n_elem; ++j) {
        for (std::size_t i = 0; i < j; ++i) {
            if (std::abs(covariance.at(i, j)) > prices[i] * prices[j]) {
                components.link(i, j);
            }
        }
    }
    return components;
}

} // namespace ebmlab::sparse
