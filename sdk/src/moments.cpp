#include <ebmlab/moments.hpp>

#include <cblas.h>

namespace ebmlab {
namespace {

/// Adds the products of the columns to the upper triangle.
void add_column_products(const arma::mat& block, double factor, arma::mat& sum) {
    const auto n = static_cast<blasint>(block.n_cols);
    const auto count = static_cast<blasint>(block.n_rows);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, n, count, factor, block.memptr(), count, 1.0,
                sum.memptr(), n);
}

/// Clipped as correlations, so that the result does not depend on the columns' units.
arma::mat without_negative_eigenvalues(arma::mat covariance) {
    arma::vec scale = arma::sqrt(covariance.diag());
    scale.replace(0.0, 1.0);
    const arma::mat scales = scale * scale.t();
    const Spectrum spectrum = Spectrum::of(covariance / scales);
    if (spectrum.values.min() >= 0.0) {
        return covariance;
    }
    return spectrum.basis->compose(arma::clamp(spectrum.values, 0.0, arma::datum::inf)) % scales;
}

/// Rows with what each cell counts for.
struct CountedRows {
    RowView rows;
    arma::vec weights;
    arma::uchar_mat observed;
    double scale;
    arma::vec mean = {};

    [[nodiscard]] double count_of(std::size_t row, std::size_t column) const {
        return (weights.empty() ? 1.0 : weights[row]) *
               (observed.empty() ? 1 : observed.at(row, column));
    }
    [[nodiscard]] bool is_plain() const { return weights.empty() && observed.empty(); }
    [[nodiscard]] double total() const {
        return weights.empty() ? static_cast<double>(rows.height()) : arma::accu(weights);
    }

    /// Summing about one value is exact for a constant column, and safe for large offsets.
    [[nodiscard]] double mean_of(std::size_t column) const {
        const arma::vec cells = rows.column(column);
        if (is_plain()) {
            return cells[0] + (arma::accu(cells - cells[0]) / total());
        }
        arma::vec counts(cells.n_elem, arma::fill::none);
        for (std::size_t row = 0; row < cells.n_elem; ++row) {
            counts[row] = count_of(row, column);
        }
        const double first = cells[counts.index_max()];
        double sum = 0.0;
        for (std::size_t row = 0; row < cells.n_elem; ++row) {
            sum += counts[row] > 0.0 ? counts[row] * (cells[row] - first) : 0.0;
        }
        return first + (sum == 0.0 ? 0.0 : sum / arma::accu(counts));
    }

    /// Turns the rows from `first` on into deviations times the roots of their counts, and returns
    /// those roots unless all are 1.
    arma::mat weigh(std::size_t first, arma::mat& block) const {
        block.each_row() -= mean.t();
        arma::mat roots(is_plain() ? 0 : block.n_rows, block.n_cols, arma::fill::none);
        for (std::size_t column = 0; column < roots.n_cols; ++column) {
            for (std::size_t row = 0; row < roots.n_rows; ++row) {
                const double root = roots.at(row, column) =
                    std::sqrt(count_of(first + row, column));
                block.at(row, column) = root > 0.0 ? root * block.at(row, column) : 0.0;
            }
        }
        return roots;
    }

    [[nodiscard]] arma::mat factor() const {
        arma::mat deviations = rows.block(0, rows.height());
        const arma::mat roots = weigh(0, deviations);
        for (std::size_t column = 0; column < deviations.n_cols; ++column) {
            const double count =
                roots.empty() ? total() : arma::dot(roots.col(column), roots.col(column));
            deviations.col(column) *= count > 0.0 ? std::sqrt(scale / count) : 0.0;
        }
        return deviations;
    }

    /// Centring block by block keeps the precision of two passes without a copy of all rows.
    [[nodiscard]] arma::mat covariance() const {
        const bool has_gaps = !observed.empty();
        arma::mat sum(rows.width(), rows.width(), arma::fill::zeros);
        arma::mat shared_counts = has_gaps ? sum : arma::mat();
        const double share_of_row = has_gaps ? scale : scale / total();
        rows.for_each_block([&](std::size_t first, arma::mat& block) {
            const arma::mat roots = weigh(first, block);
            add_column_products(block, share_of_row, sum);
            if (has_gaps) {
                add_column_products(roots, 1.0, shared_counts);
            }
        });
        if (has_gaps) {
            sum /= shared_counts;
            // A pair that no row shows together gives no sign of a correlation.
            sum.replace(arma::datum::nan, 0.0);
        }
        sum = arma::symmatu(sum);
        return has_gaps ? without_negative_eigenvalues(std::move(sum)) : std::move(sum);
    }
};

} // namespace

std::shared_ptr<const Moments> Moments::of_rows(SharedMatrix rows, bool center) {
    return of_rows(std::move(rows), center, {}, {});
}

std::shared_ptr<const Moments> Moments::of_rows(SharedMatrix rows, bool center, arma::vec weights,
                                                arma::uchar_mat observed, double scale) {
    return of_view(RowView(std::move(rows)), center, std::move(weights), std::move(observed),
                   scale);
}

std::shared_ptr<const Moments> Moments::of_view(RowView rows, bool center, arma::vec weights,
                                                arma::uchar_mat observed, double scale) {
    const std::size_t height = rows.height();
    const std::size_t width = rows.width();
    const bool is_factor =
        height > 0 && (observed.empty() ? height < width : is_wide_table(height, width));
    const auto counted = std::make_shared<CountedRows>(
        CountedRows{std::move(rows), std::move(weights), std::move(observed), scale});
    counted->mean.zeros(width);
    for (std::size_t column = 0; center && height > 0 && column < width; ++column) {
        counted->mean[column] = counted->mean_of(column);
    }
    return of_form(counted->mean,
                   is_factor ? Symmetric::of_factor(width, [counted] { return counted->factor(); })
                             : Symmetric::of_matrix(
                                   width, [counted] { return share(counted->covariance()); }));
}

std::shared_ptr<const Moments> Moments::of_covariance(arma::vec mean, arma::mat covariance) {
    return of_form(std::move(mean), Symmetric::of_matrix(share(std::move(covariance))));
}

std::shared_ptr<const Moments> Moments::of_spectrum(arma::vec mean, Spectrum spectrum) {
    return std::shared_ptr<const Moments>(
        new Moments(std::move(mean), Symmetric::of_spectrum(std::move(spectrum)), true));
}

std::shared_ptr<const Moments> Moments::of_form(arma::vec mean, SharedSymmetric covariance) {
    return std::shared_ptr<const Moments>(
        new Moments(std::move(mean), std::move(covariance), false));
}

const arma::vec& Moments::variances() const {
    return variances_.get([this] { return form_->diagonal(); });
}

const SharedMatrix& Moments::scatter_about(const arma::vec& centre) const {
    return scatter_form_about(centre)->dense();
}

const SharedSymmetric& Moments::scatter_form_about(const arma::vec& centre) const {
    const arma::vec offset = mean_ - centre;
    if (offset.is_zero()) {
        return form_;
    }
    const std::string key(reinterpret_cast<const char*>(centre.memptr()),
                          centre.n_elem * sizeof(double));
    return scatters_.get<SharedSymmetric>(key, [&] {
        const std::size_t width = form_->size();
        if (const arma::mat* factor = form_->factor();
            factor != nullptr && factor->n_rows + 1 < width) {
            return Symmetric::of_factor(width, [form = form_, offset] {
                return arma::mat(arma::join_cols(*form->factor(), offset.t()));
            });
        }
        return Symmetric::of_matrix(width, [form = form_, offset] {
            arma::mat scatter = *form->dense();
            for (std::size_t column = 0; column < scatter.n_cols; ++column) {
                scatter.col(column) += offset[column] * offset;
            }
            return share(std::move(scatter));
        });
    });
}

} // namespace ebmlab
