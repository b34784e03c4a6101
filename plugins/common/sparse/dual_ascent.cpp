#include "common/sparse/dual_ascent.hpp"

#include "common/sparse/kernels.hpp"

namespace ebmlab::sparse {
namespace {

void mirror_columns(arma::mat& matrix, std::size_t first, std::size_t end) {
    const std::size_t width = matrix.n_rows;
    for (std::size_t column = 0; column < width; ++column) {
        const double* from = matrix.memptr() + column;
        double* to = matrix.colptr(column);
        for (std::size_t row = first; row < end; ++row) {
            to[row] = from[row * width];
        }
    }
}

} // namespace

Stride Stride::after(double change, double least_penalty) {
    // Early regressions need not be exact, but errors near the penalty could make W indefinite.
    return {.accuracy = 0.02 * std::max(std::min(change, least_penalty), 1e-13),
            .overshoot = change < least_penalty ? 0.2 : 0.0};
}

double DualAscent::update(std::size_t column, const double* correlations, const double* penalties,
                          double scale, Stride stride) {
    const std::size_t width = dual.n_cols;
    const std::size_t first = column - (column % batch);
    for (std::size_t row = first; row < column; ++row) {
        dual.at(row, column) = dual.at(column, row);
    }
    // The other regressions have left their edges in this column, but new ones become rare.
    const bool is_settled = stride.accuracy < 1e-4 * scale * penalties[column];
    const std::vector<double>& fitted =
        lasso.solve({.gram = dual,
                     .target = {correlations, width},
                     .penalties = {penalties, width},
                     .excluded = column,
                     .scale = scale,
                     .unmirrored = column - first,
                     .forecast = is_settled ? nullptr : dual.colptr(column)},
                    regressions[column], stride.accuracy);
    // The diagonal neither moves nor counts as a move.
    dual.at(column, column) = fitted[column];
    const double change = overwrite(dual.colptr(column), fitted, stride.overshoot);
    dual.at(column, column) = 1.0;
    for (std::size_t row = first; row < column; ++row) {
        dual.at(column, row) = dual.at(row, column);
    }
    if (column + 1 == std::min(first + batch, width)) {
        mirror_columns(dual, first, column + 1);
    }
    return change;
}

arma::sp_mat DualAscent::precision(const arma::vec& weights) const {
    const std::size_t width = dual.n_cols;
    std::vector<arma::uword> rows;
    std::vector<double> halves;
    arma::uvec starts(width + 1);
    for (std::size_t column = 0; column < width; ++column) {
        const auto& [places, values] = regressions[column];
        double unexplained = 1.0;
        for (std::size_t k = 0; k < places.size(); ++k) {
            unexplained -= dual.at(places[k], column) * values[k];
        }
        const auto add = [&](std::size_t row, double coefficient) {
            rows.push_back(row);
            halves.push_back(-0.5 * coefficient * weights[row] * weights[column] / unexplained);
        };
        std::size_t k = 0;
        for (; k < places.size() && places[k] < column; ++k) {
            add(places[k], values[k]);
        }
        add(column, -1.0);
        for (; k < places.size(); ++k) {
            add(places[k], values[k]);
        }
        starts[column + 1] = rows.size();
    }
    const arma::sp_mat half(arma::uvec(rows), starts, arma::vec(halves), width, width);
    return half + half.t();
}

} // namespace ebmlab::sparse
