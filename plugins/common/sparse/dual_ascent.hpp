#pragma once

#include "common/sparse/lasso.hpp"

namespace ebmlab::sparse {

/// How the columns are solved in one sweep.
struct Stride {
    double accuracy;
    /// Each column moves further than its regression asks, by this share. Near the optimum the
    /// moves of successive sweeps point the same way, so this saves sweeps.
    double overshoot;

    /// After a sweep whose largest move was `change`.
    static Stride after(double change, double least_penalty);
};

/// The graphical lasso, by block coordinate ascent on its dual: the matrix W within the penalties
/// of the correlations that has the largest determinant. Each column of W is a lasso regression on
/// the others.
struct DualAscent {
    /// No correlation can move so far, unless W has ceased to be positive definite.
    static constexpr double diverged = 10.0;
    /// Writing one row misses the cache in every column, so rows are written so many at a time.
    static constexpr std::size_t batch = 16;

    /// Solves one column, given its N correlations and penalties, which `scale` multiplies, and
    /// returns the largest move of an entry of W. Columns must come in order. W is symmetric after
    /// each batch, and at the end.
    double update(std::size_t column, const double* correlations, const double* penalties,
                  double scale, Stride stride);
    /// The sparse inverse of W, for variables with these inverse deviations. It is sure to be
    /// positive definite only at the optimum.
    [[nodiscard]] arma::sp_mat precision(const arma::vec& weights) const;

    /// W. It must start positive definite, with a unit diagonal, and within the penalties.
    arma::mat dual;
    /// One for each variable, which it predicts.
    std::vector<Coefficients> regressions;
    Lasso lasso;
};

} // namespace ebmlab::sparse
