#pragma once

#include <armadillo>
#include <span>
#include <vector>

namespace ebmlab::sparse {

/// Minimises b'Wb / 2 - s'b + sum of penalty_i |b_i|, for a positive definite W with a unit
/// diagonal. It works on the few coefficients that are not zero, in a dense copy of their block.
class Lasso {
public:
    struct Problem {
        const arma::mat& gram;
        std::span<const double> target;
        std::span<const double> penalties;
        /// The coefficient that is held at zero.
        std::size_t excluded;
    };

    /// Improves `coefficients` until the conditions of optimality hold to about `tolerance`, and
    /// returns W b, which is valid until the next call.
    const std::vector<double>& solve(const Problem& problem, std::span<double> coefficients,
                                     double tolerance);

private:
    void solve_active(const Problem& problem, std::span<double> coefficients, double tolerance);
    double descend();
    void newton_step();
    bool admit_violators(const Problem& problem, std::span<const double> coefficients,
                         double tolerance);

    std::vector<std::size_t> active_;
    std::vector<double> product_;
    /// These follow `active_`. The residual is s - W b.
    std::vector<double> block_;
    std::vector<double> values_;
    std::vector<double> residual_;
    std::vector<double> penalties_;
};

} // namespace ebmlab::sparse
