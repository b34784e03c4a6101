// The three steps of LAPACK's dsyevd. Its last works in blocks of 32, which is too few for the
// matrix products of a large problem, and it clears and copies twice as much memory.
#include <ebmlab/detail/eigensolver.hpp>
#include <ebmlab/detail/lapack.hpp>

namespace ebmlab::detail {
namespace {

/// Multiplies `vectors` by the reflections I - tau v v' that dsytrd has left in `reduced`. A block
/// of them is I - V inv(S) V', where S has V'V below its diagonal and 1 / tau on it.
void reflect_back(const arma::mat& reduced, const arma::vec& tau, arma::mat& vectors) {
    const auto n = static_cast<blasint>(vectors.n_rows);
    const blasint step = n < 600 ? 32 : 128;
    for (blasint first = 0; first < n - 1; first += step) {
        const blasint count = std::min(step, n - 1 - first);
        const blasint height = first + count;
        arma::mat normals(height, count, arma::fill::zeros);
        for (blasint k = 0; k < count; ++k) {
            if (tau[first + k] != 0.0) {
                std::copy_n(reduced.colptr(first + k + 1), first + k, normals.colptr(k));
                normals.at(first + k, k) = 1.0;
            }
        }
        arma::mat overlaps = normals.t() * normals;
        for (blasint k = 0; k < count; ++k) {
            overlaps.at(k, k) = tau[first + k] != 0.0 ? 1.0 / tau[first + k] : 1.0;
        }
        arma::mat along(n, count, arma::fill::none);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, n, count, height, 1.0,
                    vectors.memptr(), n, normals.memptr(), height, 0.0, along.memptr(), n);
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, n, count, 1.0,
                    overlaps.memptr(), count, along.memptr(), n);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, height, n, count, -1.0,
                    normals.memptr(), height, along.memptr(), n, 1.0, vectors.memptr(), n);
    }
}

} // namespace

bool solve_eigenproblem(const arma::mat& symmetric, arma::vec& values, arma::mat& vectors) {
    // Beyond it, the size of LAPACK's workspace overflows.
    constexpr std::size_t most_rows = 46'000;
    if (!symmetric.is_square() || symmetric.n_rows > most_rows) {
        throw std::invalid_argument("an eigenproblem takes a square matrix of up to 46,000 rows");
    }
    if (!symmetric.is_finite()) {
        return false;
    }
    auto n = static_cast<blasint>(symmetric.n_rows);
    values.set_size(n);
    vectors.set_size(n, n);
    if (n == 0) {
        return true;
    }
    // A power of two changes no digit, and keeps the squares within range.
    const double largest = std::max({symmetric.max(), -symmetric.min(), 1e-300});
    const double scale = std::ldexp(1.0, std::min(std::ilogb(largest), 1000));
    arma::mat reduced = symmetric * (1.0 / scale);
    arma::vec beside(n);
    arma::vec tau(n);
    blasint work_size = 1 + (64 * n) + (n * n);
    arma::vec work(work_size, arma::fill::none);
    blasint counters_size = 3 + (5 * n);
    std::vector<blasint> counters(counters_size);
    blasint failure = 0;
    dsytrd_("U", &n, reduced.memptr(), &n, values.memptr(), beside.memptr(), tau.memptr(),
            work.memptr(), &work_size, &failure, 1);
    char of_tridiagonal = 'I';
    arma::lapack::stedc(&of_tridiagonal, &n, values.memptr(), beside.memptr(), vectors.memptr(), &n,
                        work.memptr(), &work_size, counters.data(), &counters_size, &failure);
    reflect_back(reduced, tau, vectors);
    values *= scale;
    return failure == 0;
}

} // namespace ebmlab::detail
