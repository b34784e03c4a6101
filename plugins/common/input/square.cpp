#include "common/input/square.hpp"

#include <ebmlab/moments.hpp>

#include <fmt/format.h>

namespace ebmlab::input {
namespace {

/// The relative error that printing with about five digits leaves.
constexpr double rounding = 1e-4;

bool mirror_agrees(const arma::mat& matrix, std::size_t i, std::size_t j) {
    const double scale =
        std::max(std::abs(matrix(i, j)), std::sqrt(std::abs(matrix(i, i) * matrix(j, j))));
    return std::abs(matrix(i, j) - matrix(j, i)) <= rounding * scale;
}

} // namespace

bool is_nearly_symmetric(const arma::mat& matrix) {
    bool symmetric = matrix.is_square();
    for (std::size_t j = 0; symmetric && j < matrix.n_cols; ++j) {
        for (std::size_t i = 0; symmetric && i < j; ++i) {
            symmetric = mirror_agrees(matrix, i, j);
        }
    }
    return symmetric;
}

arma::mat symmetric_matrix(const Sheet& sheet, std::string_view what) {
    const Grid& grid = sheet.grid();
    if (!grid.faults.empty()) {
        throw InputError(grid.faults.begin()->second);
    }
    const std::size_t labels = sheet.label_count();
    arma::mat matrix = grid.values.tail_cols(grid.values.n_cols - labels);
    if (!matrix.is_square()) {
        throw InputError(fmt::format("{}: {} must be square, and this table has {} rows and {} "
                                     "columns of numbers",
                                     sheet.file(), what, matrix.n_rows, matrix.n_cols));
    }
    for (std::size_t i = 0; i < matrix.n_rows; ++i) {
        for (std::size_t j = 0; j < matrix.n_cols; ++j) {
            if (std::isnan(matrix(i, j)) && grid.word(i, labels + j).empty()) {
                matrix(i, j) = matrix(j, i);
            }
            if (!std::isfinite(matrix(i, j))) {
                throw InputError(fmt::format("{}: {} needs a finite number here",
                                             sheet.place(i, labels + j), what));
            }
        }
        for (std::size_t j = 0; j < i; ++j) {
            if (!mirror_agrees(matrix, i, j)) {
                throw InputError(fmt::format(
                    "{}: {} must be symmetric, and {} differs from {} across the diagonal; correct "
                    "it, or leave one triangle empty",
                    sheet.place(i, labels + j), what, matrix(i, j), matrix(j, i)));
            }
        }
    }
    return arma::symmatl(matrix);
}

arma::mat checked_covariance(arma::mat matrix, const std::string& file, Context& context) {
    // Judged as correlations, so that the variables' units do not matter.
    arma::vec scale = arma::sqrt(arma::abs(matrix.diag()));
    scale.replace(0.0, 1.0);
    const arma::mat scales = scale * scale.t();
    const Spectrum spectrum = Spectrum::of(matrix / scales);
    const double lowest = spectrum.values.min();
    if (lowest < -rounding * std::sqrt(static_cast<double>(matrix.n_rows))) {
        throw InputError(fmt::format(
            "{}: this is no covariance, because its lowest eigenvalue is {:.4g}; "
            "correlations taken pair by pair from incomplete rows can do that, so give the rows "
            "themselves, or a covariance of complete rows",
            file, Spectrum::of(matrix).values.min()));
    }
    if (lowest >= 0.0) {
        return matrix;
    }
    context.notice(fmt::format("The covariance in {} is singular, and rounding left eigenvalues "
                               "just below zero; they were set to zero.",
                               file));
    return spectrum.basis->compose(arma::clamp(spectrum.values, 0.0, arma::datum::inf)) % scales;
}

} // namespace ebmlab::input
