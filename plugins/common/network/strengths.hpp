#pragma once

#include <ebmlab/fit.hpp>

namespace ebmlab::network {

struct Edge {
    std::size_t first;
    std::size_t second;
    double strength;
};

/// The words for the strength of an edge in one domain.
struct Measure {
    std::string column;
    std::string label;
    /// Whole sentences, for a reader from another field.
    std::string explanation;
};

Measure measure_of(Domain domain, const Units& units);
Measure measure_of(const Fit& fit);

/// The model's links in a measure that does not depend on units: the partial correlations
/// -K_ij / sqrt(K_ii K_jj) of real variables, the couplings J of binary ones, or the norms of
/// categories.
class Strengths {
public:
    explicit Strengths(const Fit& fit);

    /// Zero where a row and a column are the same variable.
    [[nodiscard]] arma::mat block(const arma::uvec& rows, const arma::uvec& columns) const;
    [[nodiscard]] double at(std::size_t first, std::size_t second) const;
    /// At most `limit` pairs, in the order of sort_by_strength().
    [[nodiscard]] std::vector<Edge> strongest(std::size_t limit, const Context& context) const;

private:
    SharedSymmetric couplings_;
    /// Of the precision's diagonal. Empty unless the variables are real.
    arma::vec roots_;
};

/// The same of any strengths, which `block` gives for some rows and columns.
std::vector<Edge>
strongest_pairs(std::size_t width, std::size_t limit,
                const std::function<arma::mat(const arma::uvec&, const arma::uvec&)>& block,
                const Context& context);

/// All of them.
arma::mat strengths_of(const Fit& fit);

/// Strongest first, whatever their sign. Ties keep the columns' order.
void sort_by_strength(std::vector<Edge>& edges);

inline std::size_t pair_count(std::size_t variables) {
    return variables * (variables - 1) / 2;
}

/// How many pairs a list holds unless it is told.
inline std::size_t usual_limit(std::size_t variables) {
    return variables > most_dense_variables ? 20'000 : pair_count(variables);
}

} // namespace ebmlab::network
