#pragma once

#include <armadillo>
#include <span>
#include <vector>

namespace ebmlab::sparse {

/// The coefficients of a regression that are not zero, in ascending order of place.
struct Coefficients {
    std::vector<std::uint32_t> places;
    std::vector<double> values;
};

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
        /// It multiplies the penalties.
        double scale = 1.0;
        /// So many columns just before `excluded` are newer than their rows in the other columns.
        std::size_t unmirrored = 0;
        /// An estimate of W b at the optimum, if there is one. It only saves time.
        const double* forecast = nullptr;
    };

    /// Improves `coefficients` until the conditions of optimality hold to about `tolerance`, and
    /// returns W b, which is valid until the next call.
    const std::vector<double>& solve(const Problem& problem, Coefficients& coefficients,
                                     double tolerance);
    /// The same for coefficients that are stored with their zeros.
    const std::vector<double>& solve(const Problem& problem, std::span<double> coefficients,
                                     double tolerance);

private:
    bool admit(const Problem& problem, const double* fitted, double margin, Coefficients& active);
    void copy_block(const Problem& problem, const Coefficients& active);
    void subtract_columns(const double* factors);
    void solve_block(std::span<double> values, double tolerance);
    void newton_step(std::span<double> values);
    void multiply(const Problem& problem, const Coefficients& active);

    std::vector<double> product_;
    std::vector<std::uint32_t> beyond_;
    std::vector<std::uint32_t> entering_;
    std::vector<const double*> columns_;
    /// These follow the active coefficients. The residual is s - W b.
    std::vector<double> block_;
    std::vector<double> residual_;
    std::vector<double> shift_;
    std::vector<double> penalties_;
};

} // namespace ebmlab::sparse
