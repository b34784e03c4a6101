#include "common/gaussian/held_out_variances.hpp"

#include "common/gaussian/gaps.hpp"
#include "common/gaussian/mode_squares.hpp"
#include "common/gaussian/rank.hpp"

#include <set>

namespace ebmlab::gaussian {
namespace {

/// The nearest non-decreasing sequence, by pooling adjacent violators.
arma::vec isotonic(arma::vec values) {
    struct Pool {
        double sum;
        std::size_t size;
        [[nodiscard]] double mean() const { return sum / static_cast<double>(size); }
    };
    std::vector<Pool> pools;
    for (const double value : values) {
        Pool pool{.sum = value, .size = 1};
        for (; !pools.empty() && pools.back().mean() >= pool.mean(); pools.pop_back()) {
            pool = {.sum = pool.sum + pools.back().sum, .size = pool.size + pools.back().size};
        }
        pools.push_back(pool);
    }
    double* next = values.memptr();
    for (const Pool& pool : pools) {
        next = std::fill_n(next, pool.size, pool.mean());
    }
    return values;
}

std::size_t rank_of(const arma::vec& eigenvalues) {
    return Spectrum{.values = eigenvalues, .basis = nullptr}.rank();
}

/// What the held-out rows, about the other rows' mean, have of squares.
struct Squares {
    /// Along each eigenvector of the other rows that has variance, in ascending order.
    arma::vec explained;
    double total;
};

/// The products of all rows about their mean. With fewer rows than variables, a fold's block of it
/// has the same nonzero eigenvalues as its covariance, and is smaller.
arma::mat gram_matrix(const Samples& samples) {
    const arma::mat offsets =
        offsets_from(samples.moments()->mean(), samples.view().block(0, samples.row_count()));
    return offsets * offsets.t();
}

Squares squares_by_gram(arma::mat gram, const Split& split, bool center) {
    if (center) {
        const arma::vec with_mean = arma::mean(gram.cols(split.train), 1);
        gram.each_col() -= with_mean;
        gram.each_row() -= with_mean.t() - arma::mean(with_mean.elem(split.train));
    }
    const auto [values, squares] =
        squares_along_modes(gram(split.train, split.train), gram(split.test, split.train));
    const std::size_t rank = rank_of(values);
    return {.explained = squares.tail(rank) / values.tail(rank),
            .total = arma::accu(arma::vec(gram.diag()).elem(split.test))};
}

/// The other rows' scatter is that of all rows less that of the held-out ones.
Squares squares_by_scatter(const Samples& samples, const Split& split) {
    const auto held = Moments::of_view(samples.view().of_rows(split.test),
                                       samples.sampling().center, {}, {}, 1.0);
    const auto count = static_cast<double>(split.test.n_elem);
    const arma::vec& mean = samples.moments()->mean();
    const arma::vec offset =
        (held->mean() - mean) * (count / static_cast<double>(split.train.n_elem));
    const Symmetric& held_scatter = *held->scatter_form_about(mean - offset);
    const arma::mat& own = *held_scatter.dense();
    const arma::mat& all = samples.moments()->covariance();
    arma::mat scatter(arma::size(all), arma::fill::none);
    for (std::size_t j = 0; j < all.n_cols; ++j) {
        scatter.col(j) =
            (samples.count() * (all.col(j) + (offset[j] * offset))) - (count * own.col(j));
    }
    const double total = count * arma::trace(own);
    if (const arma::mat* few = held_scatter.factor();
        few != nullptr && 2 * few->n_rows <= few->n_cols) {
        const auto [values, squares] = squares_along_modes(std::move(scatter), *few);
        return {.explained = count * squares.tail(rank_of(values)), .total = total};
    }
    const Spectrum spectrum = Spectrum::of(scatter);
    return {.explained =
                count * held_scatter.along(spectrum.basis->vectors()).tail(spectrum.rank()),
            .total = total};
}

/// Directions without training variance come in no order, so they share what is left.
arma::vec along_all_directions(const Squares& found, std::size_t width) {
    arma::vec squares(width);
    if (const std::size_t unseen = width - found.explained.n_elem; unseen > 0) {
        squares.fill((found.total - arma::accu(found.explained)) / static_cast<double>(unseen));
    }
    squares.tail(found.explained.n_elem) = found.explained;
    return squares;
}

} // namespace

std::vector<Split> folds_up_to(const Samples& samples, std::size_t most, const Context& context) {
    const arma::uvec& groups = samples.sampling().groups;
    const std::size_t units = groups.empty()
                                  ? samples.row_count()
                                  : std::set<arma::uword>(groups.begin(), groups.end()).size();
    return context.folds(samples, std::clamp<std::size_t>(units, 2, most));
}

HeldOutVariances held_out_variances(const Samples& weighted, std::size_t folds,
                                    const Context& context) {
    const Samples& samples = weighted.evened();
    const std::vector<Split> splits = folds_up_to(samples, folds, context);
    arma::mat squares(samples.width(), splits.size());
    Lazy<arma::mat> gram;
    context.parallel_for(splits.size(), [&](std::size_t fold) {
        context.check_cancelled();
        const Split& split = splits[fold];
        squares.col(fold) = along_all_directions(
            split.train.n_elem < samples.width()
                ? squares_by_gram(gram.get([&] { return gram_matrix(samples); }), split,
                                  samples.sampling().center)
                : squares_by_scatter(samples, split),
            samples.width());
    });
    arma::vec variances = isotonic(arma::sum(squares, 1) / samples.count());
    const std::size_t rank = rank_of(variances);
    if (rank == 0) {
        skip_as_singular(samples, rank);
    }
    const std::size_t flat = variances.n_elem - rank;
    std::fill_n(variances.begin(), flat, 1e-3 * variances[flat]);
    return {.values = std::move(variances), .flat = flat};
}

} // namespace ebmlab::gaussian
