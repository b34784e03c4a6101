#include <ebmlab/detail/eigensolver.hpp>
#include <ebmlab/detail/memory_guard.hpp>
#include <ebmlab/symmetric.hpp>

#include <fmt/core.h>

namespace ebmlab {
namespace {

arma::mat weighted_outer_products(const arma::mat& vectors, const arma::vec& weights) {
    if (weights.empty()) {
        return {vectors.n_rows, vectors.n_rows, arma::fill::zeros};
    }
    if (weights.min() >= 0.0 || weights.max() <= 0.0) {
        const arma::mat root = vectors.each_row() % arma::sqrt(arma::abs(weights)).t();
        arma::mat sum = root * root.t();
        if (weights.min() < 0.0) {
            sum *= -1.0;
        }
        return sum;
    }
    return arma::symmatu((vectors.each_row() % weights.t()) * vectors.t());
}

[[noreturn]] void fail_to_decompose() {
    throw std::runtime_error(
        "the eigendecomposition failed: the matrix overflows or holds NaN; rescale the data");
}

} // namespace

SharedMatrix share(arma::mat matrix) {
    return std::make_shared<const arma::mat>(std::move(matrix));
}

const arma::mat& Basis::vectors() const {
    if (rest() == 0) {
        return held_;
    }
    return completed_.get([this] {
        detail::require_room_for_matrix(held_.n_rows);
        arma::mat all;
        arma::mat triangle;
        arma::qr(all, triangle, held_);
        // The first columns span the held vectors.
        std::copy(all.begin_col(held_.n_cols), all.end(), all.begin());
        all.tail_cols(held_.n_cols) = held_;
        return all;
    });
}

bool Basis::is_thin_for(const arma::vec& values) const {
    // A corrector that averages equal values may round some of them differently.
    return rest() > 0 && std::all_of(values.begin(), values.begin() + rest(), [&](double value) {
               return std::abs(value - values[0]) <= 1e-11 * std::abs(values[0]);
           });
}

arma::mat Basis::compose(const arma::vec& values) const {
    detail::require_room_for_matrix(held_.n_rows);
    if (!is_thin_for(values)) {
        return weighted_outer_products(vectors(), values);
    }
    arma::mat sum = weighted_outer_products(held_, values.tail(held_.n_cols) - values[0]);
    sum.diag() += values[0];
    return sum;
}

const arma::vec& Basis::diagonal_of(const SharedMatrix& symmetric) const {
    return project(Symmetric::of_matrix(symmetric), symmetric.get(), false);
}

const arma::vec& Basis::diagonal_for(const arma::vec& values, const SharedMatrix& symmetric) const {
    return project(Symmetric::of_matrix(symmetric), symmetric.get(), is_thin_for(values));
}

const arma::vec& Basis::diagonal_for(const arma::vec& values,
                                     const SharedSymmetric& symmetric) const {
    return project(symmetric, symmetric.get(), is_thin_for(values));
}

const arma::vec& Basis::project(const SharedSymmetric& symmetric, const void* identity,
                                bool is_thin) const {
    // The entry keeps the matrix alive, so that no other can take its address.
    using Entry = std::pair<SharedSymmetric, arma::vec>;
    const auto compute = [&] {
        if (symmetric->size() != held_.n_rows) {
            throw std::invalid_argument("Basis::diagonal_of: the sizes differ");
        }
        if (!is_thin) {
            return Entry{symmetric, symmetric->along(vectors())};
        }
        const arma::vec own = symmetric->along(held_);
        arma::vec diagonal(held_.n_rows);
        diagonal.fill((arma::accu(symmetric->diagonal()) - arma::accu(own)) /
                      static_cast<double>(rest()));
        diagonal.tail(own.n_elem) = own;
        return Entry{symmetric, std::move(diagonal)};
    };
    return memo_.get<Entry>(fmt::format("{} {}", identity, is_thin), compute).second;
}

Spectrum Spectrum::of(const arma::mat& symmetric) {
    arma::vec values;
    arma::mat vectors;
    if (!detail::solve_eigenproblem(symmetric, values, vectors)) {
        fail_to_decompose();
    }
    return {.values = std::move(values),
            .basis = std::make_shared<const Basis>(std::move(vectors))};
}

Spectrum Spectrum::of_factor(const arma::mat& factor) {
    // With F' = Q R, R R' has the eigenvalues of the Gram matrix F F'. Its eigenvectors stay
    // orthogonal under Q however weak their modes are, which they would not under F'.
    arma::mat axes;
    arma::mat triangle;
    if (!factor.is_finite() || !arma::qr_econ(axes, triangle, factor.t())) {
        fail_to_decompose();
    }
    const Spectrum small = of(triangle * triangle.t());
    Spectrum whole{.values = arma::vec(factor.n_cols), .basis = nullptr};
    whole.values.tail(small.values.n_elem) = small.values;
    const std::size_t rank = whole.rank();
    whole.values.head(factor.n_cols - rank).zeros();
    whole.basis = std::make_shared<const Basis>(axes * small.basis->vectors().tail_cols(rank));
    return whole;
}

double Spectrum::rounding_level() const {
    return static_cast<double>(values.n_elem) * std::numeric_limits<double>::epsilon() *
           arma::abs(values).max();
}

std::size_t Spectrum::rank() const {
    return arma::accu(values > rounding_level());
}

} // namespace ebmlab
