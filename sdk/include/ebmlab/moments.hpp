#pragma once

#include <ebmlab/row_view.hpp>
#include <ebmlab/symmetric.hpp>

namespace ebmlab {

/// Fewer rows than columns, and too many of those for dense matrices.
constexpr bool is_wide_table(std::size_t rows, std::size_t columns) {
    return rows < columns && columns > most_dense_variables;
}

/// A mean and a covariance. The matrix and its spectrum are each computed when first asked for.
class Moments {
public:
    /// The covariance divides by M. Without `center` the mean is taken to be zero.
    static std::shared_ptr<const Moments> of_rows(SharedMatrix rows, bool center);
    /// The same with a weight for each row and a 1 for each observed cell; either may be empty.
    /// With gaps, each covariance comes from the rows that show both variables, and negative
    /// eigenvalues become zero. In a wide table a gap counts as the mean instead, and each column
    /// keeps the variance of its observed cells. `scale` multiplies the covariance.
    static std::shared_ptr<const Moments> of_rows(SharedMatrix rows, bool center, arma::vec weights,
                                                  arma::uchar_mat observed, double scale = 1.0);
    static std::shared_ptr<const Moments> of_view(RowView rows, bool center, arma::vec weights,
                                                  arma::uchar_mat observed, double scale);
    static std::shared_ptr<const Moments> of_covariance(arma::vec mean, arma::mat covariance);
    static std::shared_ptr<const Moments> of_spectrum(arma::vec mean, Spectrum spectrum);
    static std::shared_ptr<const Moments> of_form(arma::vec mean, SharedSymmetric covariance);

    [[nodiscard]] const arma::vec& mean() const { return mean_; }
    /// N x N. Throws InputError if that would not fit in memory.
    [[nodiscard]] const arma::mat& covariance() const { return *form_->dense(); }
    /// The covariance as it is held, which of fewer rows than variables is a factor.
    [[nodiscard]] const Symmetric& form() const { return *form_; }
    [[nodiscard]] const arma::vec& variances() const;
    /// Eigenvalues within rounding error of zero are exactly zero.
    [[nodiscard]] const Spectrum& spectrum() const { return form_->spectrum(); }
    /// The second moment about another centre, such as a model's mean. Computed once per centre.
    [[nodiscard]] const SharedMatrix& scatter_about(const arma::vec& centre) const;
    [[nodiscard]] const SharedSymmetric& scatter_form_about(const arma::vec& centre) const;
    /// True when given as a spectrum, which is then the cheaper form to work with.
    [[nodiscard]] bool is_spectral() const { return is_spectral_; }

private:
    Moments(arma::vec mean, SharedSymmetric form, bool is_spectral)
        : mean_(std::move(mean)), form_(std::move(form)), is_spectral_(is_spectral) {}

    arma::vec mean_;
    SharedSymmetric form_;
    bool is_spectral_;
    Lazy<arma::vec> variances_;
    Memo scatters_;
};

} // namespace ebmlab
