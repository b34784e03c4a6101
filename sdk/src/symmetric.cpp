#include <ebmlab/detail/memory_guard.hpp>
#include <ebmlab/symmetric.hpp>

#include <cblas.h>
#include <numeric>

namespace ebmlab {
namespace {

class MatrixForm final : public Symmetric {
public:
    MatrixForm(std::size_t size, std::function<SharedMatrix()> make)
        : Symmetric(size), make_(std::move(make)) {}

private:
    [[nodiscard]] SharedMatrix make_dense() const override { return make_(); }

    std::function<SharedMatrix()> make_;
};

class FactorForm final : public Symmetric {
public:
    FactorForm(std::size_t size, std::function<arma::mat()> make)
        : Symmetric(size), make_(std::move(make)) {}

    [[nodiscard]] const arma::mat* factor() const override { return &factor_.get(make_); }
    [[nodiscard]] arma::vec diagonal() const override { return squared_lengths(*factor()); }
    [[nodiscard]] arma::mat block(const arma::uvec& rows,
                                  const arma::uvec& columns) const override {
        const arma::mat left = factor()->cols(rows);
        if (&rows == &columns) {
            return left.t() * left;
        }
        const arma::mat right = factor()->cols(columns);
        return left.t() * right;
    }
    [[nodiscard]] arma::mat times(const arma::mat& rows) const override {
        const arma::mat overlaps = rows * factor()->t();
        return overlaps * *factor();
    }
    [[nodiscard]] arma::vec along(const arma::mat& vectors) const override {
        return squared_lengths(*factor() * vectors);
    }

private:
    static arma::vec squared_lengths(const arma::mat& columns) {
        return arma::sum(arma::square(columns)).t();
    }
    [[nodiscard]] SharedMatrix make_dense() const override {
        detail::require_room_for_matrix(size());
        return share(factor()->t() * *factor());
    }
    [[nodiscard]] Spectrum decompose() const override { return Spectrum::of_factor(*factor()); }

    std::function<arma::mat()> make_;
    Lazy<arma::mat> factor_;
};

class SpectrumForm : public Symmetric {
public:
    explicit SpectrumForm(Spectrum given)
        : Symmetric(given.values.n_elem), given_(std::move(given)) {}

protected:
    [[nodiscard]] const Spectrum& given() const { return given_; }

private:
    [[nodiscard]] SharedMatrix make_dense() const final {
        return share(given_.basis->compose(given_.values));
    }
    [[nodiscard]] Spectrum decompose() const final { return given_; }

    Spectrum given_;
};

/// A multiple of the identity, plus what each held mode has beyond that.
class ThinForm final : public SpectrumForm {
public:
    explicit ThinForm(Spectrum spectrum)
        : SpectrumForm(std::move(spectrum)), axes_(given().basis->held()),
          level_(given().values[0]), excess_((given().values.tail(axes_.n_cols) - level_).t()) {}

    [[nodiscard]] arma::vec diagonal() const override {
        arma::vec sums(size(), arma::fill::value(level_));
        for (std::size_t mode = 0; mode < axes_.n_cols; ++mode) {
            sums += excess_[mode] * arma::square(axes_.col(mode));
        }
        return sums;
    }
    [[nodiscard]] arma::mat block(const arma::uvec& rows,
                                  const arma::uvec& columns) const override {
        const arma::mat left = axes_.rows(rows);
        arma::mat right = axes_.rows(columns);
        right.each_row() %= excess_;
        arma::mat entries = left * right.t();
        for (std::size_t j = 0; j < columns.n_elem; ++j) {
            for (std::size_t i = 0; i < rows.n_elem; ++i) {
                entries.at(i, j) += rows[i] == columns[j] ? level_ : 0.0;
            }
        }
        return entries;
    }
    [[nodiscard]] arma::mat times(const arma::mat& rows) const override {
        arma::mat amplitudes = rows * axes_;
        amplitudes.each_row() %= excess_;
        arma::mat product = level_ * rows;
        product += amplitudes * axes_.t();
        return product;
    }
    [[nodiscard]] arma::vec along(const arma::mat& vectors) const override {
        const arma::mat rows = vectors.t();
        return arma::sum(times(rows) % rows, 1);
    }

private:
    const arma::mat& axes_;
    double level_;
    arma::rowvec excess_;
};

} // namespace

SharedSymmetric Symmetric::of_matrix(SharedMatrix matrix) {
    if (!matrix->is_square()) {
        throw std::invalid_argument("a symmetric matrix must be square");
    }
    const std::size_t size = matrix->n_rows;
    return std::make_shared<const MatrixForm>(size,
                                              [matrix = std::move(matrix)] { return matrix; });
}

SharedSymmetric Symmetric::of_matrix(std::size_t size, std::function<SharedMatrix()> make) {
    return std::make_shared<const MatrixForm>(size, [size, make = std::move(make)] {
        detail::require_room_for_matrix(size);
        return make();
    });
}

SharedSymmetric Symmetric::of_factor(arma::mat factor) {
    const std::size_t size = factor.n_cols;
    return of_factor(size, [factor = std::move(factor)]() mutable { return std::move(factor); });
}

SharedSymmetric Symmetric::of_factor(std::size_t size, std::function<arma::mat()> make) {
    return std::make_shared<const FactorForm>(size, std::move(make));
}

SharedSymmetric Symmetric::of_spectrum(Spectrum spectrum) {
    if (spectrum.basis->is_thin_for(spectrum.values)) {
        return std::make_shared<const ThinForm>(std::move(spectrum));
    }
    return std::make_shared<const SpectrumForm>(std::move(spectrum));
}

Symmetric::~Symmetric() = default;

const SharedMatrix& Symmetric::dense() const {
    return dense_.get([this] { return make_dense(); });
}

const Spectrum& Symmetric::spectrum() const {
    return spectrum_.get([this] { return decompose(); });
}

Spectrum Symmetric::decompose() const {
    Spectrum found = Spectrum::of(*dense());
    found.values.clean(found.rounding_level());
    return found;
}

arma::vec Symmetric::diagonal() const {
    return dense()->diag();
}

arma::mat Symmetric::block(const arma::uvec& rows, const arma::uvec& columns) const {
    return (*dense())(rows, columns);
}

arma::mat Symmetric::times(const arma::mat& rows) const {
    return rows * *dense();
}

arma::vec Symmetric::along(const arma::mat& vectors) const {
    // u'Au = 2 u'Tu - u'Du for the upper triangle T and the diagonal D: half a full product.
    const arma::mat& matrix = *dense();
    const auto n = static_cast<blasint>(size_);
    const arma::vec own = matrix.diag();
    arma::vec result(vectors.n_cols);
    // In slices, which stay in the cache and take no fresh pages.
    constexpr std::size_t slice = 512;
    arma::mat product;
    for (std::size_t first = 0; first < result.n_elem; first += slice) {
        product = vectors.cols(first, std::min<std::size_t>(first + slice, result.n_elem) - 1);
        cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, n,
                    static_cast<blasint>(product.n_cols), 2.0, matrix.memptr(), n, product.memptr(),
                    n);
        for (std::size_t k = 0; k < product.n_cols; ++k) {
            const auto u = vectors.col(first + k);
            result[first + k] = arma::accu(u % (product.col(k) - (own % u)));
        }
    }
    return result;
}

arma::vec Symmetric::eigenvalues() const {
    return spectrum().values;
}

arma::uvec index_range(std::size_t first, std::size_t count) {
    arma::uvec indices(count, arma::fill::none);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

} // namespace ebmlab
