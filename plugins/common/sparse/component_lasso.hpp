#pragma once

#include "common/sparse/dual_ascent.hpp"

#include <ebmlab/archive.hpp>

namespace ebmlab::sparse {

/// The graphical lasso on one component. It holds two square matrices, and one once it has ended.
/// All is kept in units of the standard deviations, so that the tolerance means the same for every
/// variable.
class ComponentLasso {
public:
    struct Limits {
        /// The largest move of a fitted correlation in a sweep that counts as the last.
        double tolerance;
        std::size_t sweeps;
    };

    /// The variances are positive. The penalty on a pair is the product of their prices.
    ComponentLasso(arma::mat covariance, arma::vec prices, Limits limits);

    /// Does a short stretch of work. Throws Skipped if the penalty is too weak for the data.
    void advance();
    [[nodiscard]] bool has_ended() const { return is_converged_ || sweeps_ >= limits_.sweeps; }
    [[nodiscard]] bool is_converged() const { return is_converged_; }
    [[nodiscard]] std::size_t sweeps() const { return sweeps_; }
    /// The largest move of a fitted correlation in the last sweep.
    [[nodiscard]] double last_change() const { return last_change_; }

    /// In the covariance's units. It is sure to be positive definite only near the optimum.
    [[nodiscard]] arma::sp_mat precision() const { return ascent_.precision(weights_); }
    /// The inverse of the fitted covariance: positive definite all along, but without zeros.
    [[nodiscard]] arma::mat dense_precision() const;

    void save(Archive& archive) const;
    void restore(const Archive& archive);

private:
    [[nodiscard]] std::size_t width() const { return weights_.n_elem; }

    arma::mat correlations_;
    Limits limits_;
    /// The inverse standard deviations, and the prices of the standardised variables.
    arma::vec weights_;
    arma::vec prices_;
    DualAscent ascent_;
    std::size_t sweeps_ = 0;
    std::size_t column_ = 0;
    double change_ = 0.0;
    double last_change_ = 1.0;
    bool is_converged_ = false;
};

} // namespace ebmlab::sparse
