#pragma once

#include <armadillo>
#include <functional>

namespace ebmlab::ising {

/// Minimise smooth(x) + l1 * (the sum of |x| over the first `penalised` entries).
struct Minimisation {
    /// Returns the value, and fills in the gradient. It may throw.
    std::function<double(const arma::vec& x, arma::vec& gradient)> smooth;
    double l1 = 0.0;
    std::size_t penalised = 0;
    /// The search ends when no entry of the smallest subgradient exceeds this.
    double tolerance = 0.0;
    std::size_t iterations = 0;
};

struct Minimum {
    arma::vec x;
    /// The largest entry of the smallest subgradient at x.
    double slope = 0.0;
    std::size_t iterations = 0;
};

/// L-BFGS, or OWL-QN with an L1 term, on variables scaled to a curvature near one. It also returns
/// when rounding error stalls the line search.
Minimum minimise(const Minimisation& problem, arma::vec start);

} // namespace ebmlab::ising
