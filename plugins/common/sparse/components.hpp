#pragma once

#include <ebmlab/symmetric.hpp>

// The graphical lasso has no edge between two variables unless a chain of pairs joins them, each
// with a covariance above its penalty. So each such component can be solved by itself.
namespace ebmlab::sparse {

/// Collects links, in any order, into connected components.
class Components {
public:
    explicit Components(std::size_t width);

    void link(std::size_t one, std::size_t other);
    [[nodiscard]] std::size_t links() const { return links_; }
    /// The size of the largest.
    [[nodiscard]] std::size_t largest() const { return largest_; }
    /// Each in ascending order, and in the order of their first variables. Some may be single.
    [[nodiscard]] std::vector<arma::uvec> members() const;

private:
    /// Each variable points to an earlier one of its component, and the first to itself.
    std::vector<std::size_t> earlier_;
    /// Up to date for the first variables.
    std::vector<std::size_t> sizes_;
    std::size_t largest_ = 1;
    std::size_t links_ = 0;
};

/// For the penalty prices_i prices_j on each pair. After each stripe of columns `check` sees what
/// has been found so far, and may throw.
Components components_of(const Symmetric& covariance, const arma::vec& prices,
                         const std::function<void(const Components&)>& check);

} // namespace ebmlab::sparse
