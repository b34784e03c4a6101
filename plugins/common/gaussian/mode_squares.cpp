#include "common/gaussian/mode_squares.hpp"

#include <ebmlab/detail/lapack.hpp>

namespace ebmlab::gaussian {
namespace {

/// A tridiagonal matrix with entries of about 1, and rows in its basis.
struct Tridiagonal {
    arma::vec diagonal;
    /// Entry k links k and k + 1.
    arma::vec beside;
    arma::mat rows;

    /// One implicit QR step with Wilkinson's shift on the unreduced block from `first` to `last`.
    void chase(std::size_t first, std::size_t last) {
        double* d = diagonal.memptr();
        double* e = beside.memptr();
        const double half = 0.5 * (d[last - 1] - d[last]);
        const double link = e[last - 1] * e[last - 1];
        const double shift =
            d[last] - (link / (half + std::copysign(std::sqrt((half * half) + link), half)));
        double x = d[first] - shift;
        double bulge = e[first];
        for (std::size_t k = first; k < last; ++k) {
            const double square = (x * x) + (bulge * bulge);
            if (square < std::numeric_limits<double>::min()) {
                return;
            }
            const double length = std::sqrt(square);
            const double c = x / length;
            const double s = bulge / length;
            if (k > first) {
                e[k - 1] = length;
            }
            const double pull = (s * (d[k + 1] - d[k])) + (2.0 * c * e[k]);
            d[k] += s * pull;
            d[k + 1] -= s * pull;
            x = e[k] = (c * pull) - e[k];
            if (k + 1 < last) {
                bulge = s * e[k + 1];
                e[k + 1] *= c;
            }
            cblas_drot(static_cast<blasint>(rows.n_rows), rows.colptr(k), 1, rows.colptr(k + 1), 1,
                       c, s);
        }
    }

    void diagonalise() {
        const auto is_linked = [&](std::size_t k) {
            return std::abs(beside[k]) >
                   std::numeric_limits<double>::epsilon() *
                       (std::abs(diagonal[k]) + std::abs(diagonal[k + 1]) + 1e-3);
        };
        std::size_t steps_left = 30 * diagonal.n_elem;
        for (std::size_t last = diagonal.n_elem - 1; last > 0;) {
            std::size_t first = last;
            while (first > 0 && is_linked(first - 1)) {
                --first;
            }
            if (first == last) {
                --last;
            } else if (steps_left-- == 0) {
                throw std::runtime_error("the eigendecomposition did not converge");
            } else {
                chase(first, last);
            }
        }
    }
};

} // namespace

ModeSquares squares_along_modes(arma::mat symmetric, arma::mat rows) {
    if (!symmetric.is_finite()) {
        throw std::runtime_error("the covariance overflows or holds NaN; rescale the data");
    }
    const double scale = std::max({symmetric.max(), -symmetric.min(), 1e-300});
    symmetric *= 1.0 / scale;
    const auto n = static_cast<blasint>(symmetric.n_rows);
    const auto count = static_cast<blasint>(rows.n_rows);
    Tridiagonal reduced{.diagonal = arma::vec(n), .beside = arma::vec(n), .rows = std::move(rows)};
    arma::vec tau(n);
    const blasint work_size = 8192 + (64 * std::max(n, count));
    arma::vec work(work_size, arma::fill::none);
    blasint failure = 0;
    dsytrd_("U", &n, symmetric.memptr(), &n, reduced.diagonal.memptr(), reduced.beside.memptr(),
            tau.memptr(), work.memptr(), &work_size, &failure, 1);
    dormtr_("R", "U", "N", &count, &n, symmetric.memptr(), &n, tau.memptr(), reduced.rows.memptr(),
            &count, work.memptr(), &work_size, &failure, 1, 1, 1);
    reduced.diagonalise();
    const arma::uvec order = arma::stable_sort_index(reduced.diagonal);
    const arma::vec squares = arma::sum(arma::square(reduced.rows)).t();
    return {.eigenvalues = scale * reduced.diagonal.elem(order), .squares = squares.elem(order)};
}

} // namespace ebmlab::gaussian
