#include "common/gaussian/gaps.hpp"

#include <ebmlab/symmetric.hpp>

#include <cblas.h>
#include <map>

namespace ebmlab::gaussian {
namespace {

using Places = std::vector<std::size_t>;

/// Rows with the same gaps share the work. Complete rows are absent.
std::map<Places, Places> rows_by_gaps(const arma::uchar_mat& observed) {
    std::map<Places, Places> rows;
    Places gaps;
    for (std::size_t row = 0; row < observed.n_rows; ++row) {
        gaps.clear();
        for (std::size_t column = 0; column < observed.n_cols; ++column) {
            if (observed.at(row, column) == 0) {
                gaps.push_back(column);
            }
        }
        if (!gaps.empty()) {
            rows[gaps].push_back(row);
        }
    }
    return rows;
}

[[noreturn]] void fail_as_singular() {
    throw std::runtime_error("the model is too nearly singular to infer missing cells");
}

/// The law of one set of gaps, whose precision is J_gg = L L'.
class GapLaw {
public:
    GapLaw(const arma::mat& precision, const Places& gaps)
        : gaps_(gaps), factor_(gaps.size(), gaps.size(), arma::fill::none) {
        for (std::size_t j = 0; j < gaps.size(); ++j) {
            for (std::size_t i = 0; i < gaps.size(); ++i) {
                factor_.at(i, j) = precision.at(gaps[i], gaps[j]);
            }
        }
        if (!arma::chol(factor_, factor_, "lower")) {
            fail_as_singular();
        }
    }

    [[nodiscard]] double log_determinant() const {
        return 2.0 * arma::accu(arma::log(factor_.diag()));
    }
    /// Times the inverse of L, and of L'.
    void whiten(arma::vec& values) const { solve(CblasNoTrans, values); }
    void colour(arma::vec& values) const { solve(CblasTrans, values); }

    void add_covariance(double share, arma::mat& sum) const {
        arma::mat root = arma::eye(gaps_.size(), gaps_.size());
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, size(),
                    size(), 1.0, factor_.memptr(), size(), root.memptr(), size());
        const arma::mat covariance = root.t() * root;
        for (std::size_t j = 0; j < gaps_.size(); ++j) {
            for (std::size_t i = 0; i < gaps_.size(); ++i) {
                sum.at(gaps_[i], gaps_[j]) += share * covariance.at(i, j);
            }
        }
    }

private:
    [[nodiscard]] blasint size() const { return static_cast<blasint>(gaps_.size()); }
    void solve(CBLAS_TRANSPOSE transpose, arma::vec& values) const {
        cblas_dtrsv(CblasColMajor, CblasLower, transpose, CblasNonUnit, size(), factor_.memptr(),
                    size(), values.memptr(), 1);
    }

    const Places& gaps_;
    arma::mat factor_;
};

/// The same for J = level I + U E U'. J_gg has that form too, and L is its symmetric root.
class ThinGapLaw {
public:
    ThinGapLaw(const Spectrum& precision, const Places& gaps) : level_(precision.values[0]) {
        const arma::mat& axes = precision.basis->held();
        arma::mat span;
        arma::mat triangle;
        arma::qr_econ(span, triangle, arma::mat(axes.rows(arma::conv_to<arma::uvec>::from(gaps))));
        const arma::rowvec excess = (precision.values.tail(axes.n_cols) - level_).t();
        const arma::mat weighted = triangle.each_row() % excess;
        const Spectrum inner = Spectrum::of(arma::symmatu(arma::mat(weighted * triangle.t())));
        values_ = inner.values + level_;
        if (arma::any(values_ <= 0.0)) {
            fail_as_singular();
        }
        axes_ = span * inner.basis->vectors();
    }

    [[nodiscard]] double log_determinant() const {
        return arma::accu(arma::log(values_)) +
               (static_cast<double>(axes_.n_rows - axes_.n_cols) * std::log(level_));
    }
    void whiten(arma::vec& values) const {
        const double usual = 1.0 / std::sqrt(level_);
        arma::vec amplitudes = axes_.t() * values;
        amplitudes %= (1.0 / arma::sqrt(values_)) - usual;
        values *= usual;
        values += axes_ * amplitudes;
    }
    void colour(arma::vec& values) const { whiten(values); }

private:
    double level_;
    arma::mat axes_;
    arma::vec values_;
};

/// Takes the rows as if their gaps were observed at the mean, and then mends one at a time.
class Inference {
public:
    template <class Times>
    Inference(arma::mat offsets, const arma::uchar_mat& observed, const Times& times_precision,
              Random* random)
        : inferred_{.offsets = std::move(offsets)}, random_(random) {
        arma::mat& cells = inferred_.offsets;
        for (std::size_t cell = 0; cell < observed.n_elem; ++cell) {
            cells[cell] = observed[cell] != 0 ? cells[cell] : 0.0;
        }
        pulls_ = times_precision(cells);
        inferred_.counts.set_size(cells.n_rows);
        inferred_.counts.fill(static_cast<double>(cells.n_cols));
        inferred_.distances.zeros(cells.n_rows);
        inferred_.log_determinants.zeros(cells.n_rows);
        for (std::size_t column = 0; column < cells.n_cols; ++column) {
            inferred_.distances += pulls_.unsafe_col(column) % cells.unsafe_col(column);
        }
        if (random != nullptr) {
            inferred_.noise.zeros(cells.n_rows, cells.n_cols);
        }
    }

    template <class Law> void mend(std::size_t row, const Places& gaps, const Law& law) {
        arma::vec values(gaps.size(), arma::fill::none);
        for (std::size_t i = 0; i < gaps.size(); ++i) {
            values[i] = pulls_.at(row, gaps[i]);
        }
        law.whiten(values);
        inferred_.distances[row] =
            std::max(inferred_.distances[row] - arma::dot(values, values), 0.0);
        inferred_.counts[row] -= static_cast<double>(gaps.size());
        inferred_.log_determinants[row] = law.log_determinant();
        law.colour(values);
        for (std::size_t i = 0; i < gaps.size(); ++i) {
            inferred_.offsets.at(row, gaps[i]) = -values[i];
        }
        if (random_ != nullptr) {
            values = random_->normals(gaps.size(), 1);
            law.colour(values);
            for (std::size_t i = 0; i < gaps.size(); ++i) {
                inferred_.noise.at(row, gaps[i]) = values[i];
            }
        }
    }

    Inferred finish() && { return std::move(inferred_); }

private:
    Inferred inferred_;
    /// J times the rows with zeros in their gaps.
    arma::mat pulls_;
    Random* random_;
};

} // namespace

Inferred infer_gaps(arma::mat offsets, const arma::uchar_mat& observed, const arma::mat& precision,
                    const arma::vec& shares, Random* random) {
    const auto times_precision = [&](const arma::mat& rows) { return arma::mat(rows * precision); };
    Inference inference(std::move(offsets), observed, times_precision, random);
    arma::mat uncertainty;
    if (!shares.empty() && !observed.empty()) {
        uncertainty.zeros(precision.n_rows, precision.n_rows);
    }
    for (const auto& [gaps, rows] : rows_by_gaps(observed)) {
        const GapLaw law(precision, gaps);
        double share = 0.0;
        for (const std::size_t row : rows) {
            inference.mend(row, gaps, law);
            share += shares.empty() ? 0.0 : shares[row];
        }
        if (share > 0.0) {
            law.add_covariance(share, uncertainty);
        }
    }
    Inferred inferred = std::move(inference).finish();
    inferred.uncertainty = std::move(uncertainty);
    return inferred;
}

Inferred infer_gaps(arma::mat offsets, const arma::uchar_mat& observed, const Spectrum& precision,
                    Random* random) {
    const SharedSymmetric form = Symmetric::of_spectrum(precision);
    const auto times_precision = [&](const arma::mat& rows) { return form->times(rows); };
    Inference inference(std::move(offsets), observed, times_precision, random);
    for (const auto& [gaps, rows] : rows_by_gaps(observed)) {
        const ThinGapLaw law(precision, gaps);
        for (const std::size_t row : rows) {
            inference.mend(row, gaps, law);
        }
    }
    return std::move(inference).finish();
}

arma::vec drawn_uncertainty(const Inferred& inferred, const arma::vec& shares) {
    return arma::square(inferred.noise).t() * shares;
}

void add_variances(arma::mat& factor, const arma::vec& more) {
    for (std::size_t column = 0; column < factor.n_cols; ++column) {
        if (const double own = arma::dot(factor.col(column), factor.col(column)); own > 0.0) {
            factor.col(column) *= std::sqrt(1.0 + (more[column] / own));
        }
    }
}

arma::mat offsets_from(const arma::vec& mean, arma::mat rows) {
    rows.each_row() -= mean.t();
    return rows;
}

} // namespace ebmlab::gaussian
