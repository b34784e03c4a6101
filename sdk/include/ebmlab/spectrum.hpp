#pragma once

#include <ebmlab/memo.hpp>

#include <armadillo>
#include <memory>

namespace ebmlab {

using SharedMatrix = std::shared_ptr<const arma::mat>;

SharedMatrix share(arma::mat matrix);

class Symmetric;
using SharedSymmetric = std::shared_ptr<const Symmetric>;

/// N orthonormal eigenvectors u. Of fewer samples than variables only the last are held: the
/// others, *the rest*, are any that complete them.
class Basis {
public:
    /// One per column. Fewer than N are the last ones.
    explicit Basis(arma::mat vectors) : held_(std::move(vectors)) {}

    /// N x N. It completes the held ones, and throws InputError if that would not fit in memory.
    [[nodiscard]] const arma::mat& vectors() const;
    [[nodiscard]] const arma::mat& held() const { return held_; }
    /// How many are not held.
    [[nodiscard]] std::size_t rest() const { return held_.n_rows - held_.n_cols; }
    /// Whether there is a rest, and `values` gives all of it one value. Then nothing below needs
    /// more vectors than are held.
    [[nodiscard]] bool is_thin_for(const arma::vec& values) const;

    /// The sum of value * u u', exactly symmetric. Symmetric::of_spectrum() does without building
    /// it.
    [[nodiscard]] arma::mat compose(const arma::vec& values) const;
    /// u' A u for each u. Computed once per matrix, which makes a metric O(N) per checkpoint.
    [[nodiscard]] const arma::vec& diagonal_of(const SharedMatrix& symmetric) const;
    /// The same, to be weighted by `values`. If the basis is thin for them, the rest has its mean.
    [[nodiscard]] const arma::vec& diagonal_for(const arma::vec& values,
                                                const SharedMatrix& symmetric) const;
    [[nodiscard]] const arma::vec& diagonal_for(const arma::vec& values,
                                                const SharedSymmetric& symmetric) const;
    [[nodiscard]] const Memo& memo() const { return memo_; }

private:
    [[nodiscard]] const arma::vec& project(const SharedSymmetric& symmetric, const void* identity,
                                           bool is_thin) const;

    arma::mat held_;
    Lazy<arma::mat> completed_;
    Memo memo_;
};

/// N eigenvalues with their basis, in ascending order of the uncorrected eigenvalues.
struct Spectrum {
    arma::vec values;
    std::shared_ptr<const Basis> basis;

    /// Decomposes a symmetric matrix.
    static Spectrum of(const arma::mat& symmetric);
    /// Decomposes F'F for a K x N factor with K < N, in O(N K^2). The rest is its null space.
    static Spectrum of_factor(const arma::mat& factor);

    /// The size below which an eigenvalue cannot be told from zero.
    [[nodiscard]] double rounding_level() const;
    /// How many eigenvalues are above that.
    [[nodiscard]] std::size_t rank() const;
};

} // namespace ebmlab
