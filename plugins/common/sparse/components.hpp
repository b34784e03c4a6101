#pragma once

#include <ebmlab/context.hpp>
#include <ebmlab/objective.hpp>

// The graphical lasso has no edge between two variables unless a chain of pairs joins them, each
// with a covariance above its penalty. So each such component can be solved by itself.
namespace ebmlab::sparse {

/// Collects links, in any order, into connected components.
class Components {
public:
    explicit Components(std::size_t width);

    void link(std::size_t one, std::size_t other);
    /// The same, unless that would connect more than `most`.
    void link_up_to(std::size_t one, std::size_t other, std::size_t most);
    [[nodiscard]] std::size_t links() const { return links_; }
    /// The size of the largest.
    [[nodiscard]] std::size_t largest() const { return largest_; }
    /// Each in ascending order, and in the order of their first variables. Some may be single.
    [[nodiscard]] std::vector<arma::uvec> members() const;

    /// The first variable of its component.
    std::size_t first_of(std::size_t variable);

private:
    /// Each variable points to an earlier one of its component, and the first to itself.
    std::vector<std::size_t> earlier_;
    /// Up to date for the first variables.
    std::vector<std::size_t> sizes_;
    std::size_t largest_ = 1;
    std::size_t links_ = 0;
};

/// For the penalty prices_i prices_j on each pair. It ends early, with what it has found so far,
/// when `is_enough` says so after a stripe of columns.
Components components_of(const Symmetric& covariance, const arma::vec& prices,
                         const std::function<bool(const Components&)>& is_enough);

/// Clusters of at most `most` variables, joined by their strongest correlations first. Computed
/// once for the uncorrected moments.
std::vector<arma::uvec> clusters_of(const Objective& objective, std::size_t most,
                                    const Context& context);

} // namespace ebmlab::sparse
