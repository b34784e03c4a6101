#pragma once

#include <ebmlab/spectrum.hpp>

#include <functional>

namespace ebmlab {

/// Above this many variables, ebmlab avoids N x N matrices where it can.
inline constexpr std::size_t most_dense_variables = 1000;

/// A symmetric N x N matrix that may be held in far fewer numbers. Only dense() and, for some
/// forms, spectrum() take N x N of them. Immutable and thread-safe.
class Symmetric {
public:
    static SharedSymmetric of_matrix(SharedMatrix matrix);
    /// `make` is called when the first entry is asked for.
    static SharedSymmetric of_matrix(std::size_t size, std::function<SharedMatrix()> make);
    /// F'F, for a factor F with fewer rows than columns.
    static SharedSymmetric of_factor(arma::mat factor);
    static SharedSymmetric of_factor(std::size_t size, std::function<arma::mat()> make);
    static SharedSymmetric of_spectrum(Spectrum spectrum);

    explicit Symmetric(std::size_t size) : size_(size) {}
    Symmetric(const Symmetric&) = delete;
    Symmetric& operator=(const Symmetric&) = delete;
    virtual ~Symmetric();

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Built once. Throws InputError if it would not fit in memory.
    [[nodiscard]] const SharedMatrix& dense() const;
    /// Computed once. Unless it was given, eigenvalues within rounding error of zero are zero.
    [[nodiscard]] const Spectrum& spectrum() const;

    // A form overrides what it can do without the dense matrix.
    [[nodiscard]] virtual arma::vec diagonal() const;
    [[nodiscard]] virtual arma::mat block(const arma::uvec& rows, const arma::uvec& columns) const;
    /// `rows` times this matrix.
    [[nodiscard]] virtual arma::mat times(const arma::mat& rows) const;
    /// u' A u for each column u.
    [[nodiscard]] virtual arma::vec along(const arma::mat& vectors) const;
    /// In any order.
    [[nodiscard]] virtual arma::vec eigenvalues() const;
    /// F, if this is held as F'F. Otherwise null.
    [[nodiscard]] virtual const arma::mat* factor() const { return nullptr; }

private:
    [[nodiscard]] virtual SharedMatrix make_dense() const = 0;
    [[nodiscard]] virtual Spectrum decompose() const;

    std::size_t size_;
    Lazy<SharedMatrix> dense_;
    Lazy<Spectrum> spectrum_;
};

/// The `count` indices from `first` on, for Symmetric::block().
arma::uvec index_range(std::size_t first, std::size_t count);

} // namespace ebmlab
