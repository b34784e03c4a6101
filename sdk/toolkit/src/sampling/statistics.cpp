#include <ebmlab/toolkit/statistics.hpp>

#include "sampling/bit_matrix.hpp"
#include "sampling/sweeper.hpp"

#include <bit>
#include <cstring>

namespace ebmlab::toolkit {
namespace {

/// Rows that are summed in float32 before the sum moves to double.
constexpr std::size_t chunk_size = 2048;

/// Some rows as bits, both ways round.
class PackedRows {
public:
    /// `products` says how many words of targets each way will serve.
    PackedRows(const arma::mat& rows, std::size_t first, std::size_t products,
               const Context& context)
        : count_(std::min<std::size_t>(chunk_size, rows.n_rows - first)),
          by_row_(count_, rows.n_cols), by_unit_(rows.n_cols, count_), times_on_(rows.n_cols) {
        for_each_index(by_row_.words(), &context,
                       [&](std::size_t w) { pack_word(rows, first, w); });
        // Lists and tables are equally fast with a quarter of the units on, and making the lists
        // takes as long as a few products.
        const double share_on = arma::mean(times_on_) / static_cast<double>(count_);
        if (share_on * (1.0 + 4.0 / static_cast<double>(products)) < 0.25) {
            for_each_index(2, &context,
                           [&](std::size_t way) { (way == 0 ? by_row_ : by_unit_).list_ones(); });
        }
    }

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] const BitMatrix& by_row() const { return by_row_; }
    [[nodiscard]] const BitMatrix& by_unit() const { return by_unit_; }
    [[nodiscard]] const arma::vec& times_on() const { return times_on_; }

private:
    void pack_word(const arma::mat& rows, std::size_t first, std::size_t w) {
        const std::size_t end = std::min<std::size_t>(rows.n_cols, (w + 1) * word_size);
        for (std::size_t i = w * word_size; i < end; ++i) {
            pack_signs(rows.colptr(i) + first, count_, tile_size, by_unit_.word(i, 0));
            int on = 0;
            for (std::size_t r = 0; r < by_unit_.words(); ++r) {
                on += std::popcount(*by_unit_.word(i, r));
            }
            times_on_[i] = on;
        }
        for (std::size_t r = 0; r < by_unit_.words(); ++r) {
            std::uint32_t* square = by_row_.word(r * word_size, w);
            std::copy_n(by_unit_.word(w * word_size, r), word_size, square);
            transpose_bits(square);
        }
    }

    std::size_t count_;
    BitMatrix by_row_;
    BitMatrix by_unit_;
    arma::vec times_on_;
};

/// The means of the hidden units from `first` on: a line for each row, then zeros to a whole word.
std::vector<Line> hidden_means(const BipartiteEnergy& energy, const PackedRows& rows,
                               std::size_t first, std::size_t units) {
    const bool gaussian = energy.hidden_units == HiddenUnits::gaussian;
    const double scale = gaussian ? energy.hidden_variance : 1.0;
    Panels weights(energy.weights.n_rows, units);
    pack_columns(energy.weights, first, scale * visible_step(energy), weights.into(0));
    const Line bias = to_lines(scale * resting_hidden_fields(energy, first, units)).front();

    std::vector<Line> means(rows.by_unit().words() * word_size);
    rows.by_row().multiply(weights.into(0), bias, means.data());
    if (!gaussian) {
        kernels().logistic(means.data(), rows.count());
    }
    return means;
}

/// Adds `share` times the rows' sums for one word of hidden units. The first chunk overwrites.
void add_hidden_word(const BipartiteEnergy& energy, const PackedRows& rows, std::size_t first,
                     double share, bool overwrite, arma::vec& total) {
    const std::size_t width = energy.weights.n_rows;
    const std::size_t units = std::min<std::size_t>(word_size, energy.weights.n_cols - first);
    const std::vector<Line> means = hidden_means(energy, rows, first, units);
    std::array<double, word_size> sums{};
    for (const Line& line : means) {
#pragma GCC unroll 32
        for (std::size_t k = 0; k < word_size; ++k) {
            sums[k] += line.at[k];
        }
    }
    // With v = step * x + off, the sum of v h is step times that of x h, plus off times that of h.
    const double step = visible_step(energy);
    const Kernels& run = kernels();
    const std::size_t padded = rows.by_row().words() * word_size;
    const auto products = std::make_unique_for_overwrite<Line[]>(padded);
    rows.by_unit().multiply(means.data(), Line{}, products.get());
    std::fill(products.get() + width, products.get() + padded, Line{});
    for (std::size_t unit = 0; unit < width; unit += word_size) {
        run.transpose_square(&products[unit]);
    }
    std::vector<double> more(overwrite ? 0 : width);
    for (std::size_t k = 0; k < units; ++k) {
        double* column = total.memptr() + (first + k) * width;
        run.widen(&products[k], word_size, width, share * step, share * (1.0 - step) * sums[k],
                  overwrite ? column : more.data());
        std::transform(more.begin(), more.end(), column, column, std::plus());
    }
    for (std::size_t k = 0; k < units; ++k) {
        total[energy.weights.n_elem + width + first + k] += share * sums[k];
    }
}

void require_rows(const arma::mat& rows) {
    if (rows.is_empty()) {
        throw std::invalid_argument("statistics need at least one row");
    }
}

} // namespace

PairStatistics pair_statistics(const arma::mat& rows, Context& context) {
    require_rows(rows);
    const std::size_t width = rows.n_cols;
    const std::size_t length = pieces(rows.n_rows, 2 * word_size);
    const auto count = static_cast<double>(rows.n_rows);
    const auto for_each_unit = [&](const std::function<void(std::size_t)>& task) {
        for_each_index(pieces(width, word_size), &context, [&](std::size_t w) {
            for (std::size_t i = w * word_size; i < std::min(width, (w + 1) * word_size); ++i) {
                task(i);
            }
        });
    };

    std::vector<std::uint64_t> bits(width * length);
    for_each_unit([&](std::size_t i) {
        std::vector<std::uint32_t> words(2 * length);
        pack_signs(rows.colptr(i), rows.n_rows, 1, words.data());
        std::memcpy(&bits[i * length], words.data(), length * sizeof(std::uint64_t));
    });

    // The mean of a product of two spins is 1 less twice the share of rows in which they differ.
    PairStatistics result{arma::mat(width, width, arma::fill::none), arma::vec(width)};
    for_each_unit([&](std::size_t i) {
        double* column = result.pairs.colptr(i);
        kernels().count_differences(&bits[i * length], bits.data(), length, i + 1, column);
        for (std::size_t j = 0; j <= i; ++j) {
            column[j] = 1.0 - 2.0 * column[j] / count;
        }
    });
    result.pairs = arma::symmatu(result.pairs);
    const std::vector<std::uint64_t> all_off(length);
    kernels().count_differences(all_off.data(), bits.data(), length, width, result.means.memptr());
    result.means = 2.0 * result.means / count - 1.0;
    return result;
}

arma::vec bipartite_statistics(const BipartiteEnergy& energy, const arma::mat& rows,
                               Context& context) {
    require_rows(rows);
    if (rows.n_cols != energy.weights.n_rows) {
        throw std::invalid_argument("the rows and the weights differ in their number of units");
    }
    const std::size_t hidden = energy.weights.n_cols;
    const double share = 1.0 / static_cast<double>(rows.n_rows);
    arma::vec total(energy.weights.n_elem + rows.n_cols + hidden, arma::fill::none);
    total.tail(hidden).zeros();
    arma::vec times_on(rows.n_cols);
    for (std::size_t first = 0; first < rows.n_rows; first += chunk_size) {
        const PackedRows packed(rows, first, pieces(hidden, word_size), context);
        times_on += packed.times_on();
        for_each_index(pieces(hidden, word_size), &context, [&](std::size_t w) {
            add_hidden_word(energy, packed, w * word_size, share, first == 0, total);
        });
    }
    const double step = visible_step(energy);
    total.subvec(energy.weights.n_elem, arma::size(times_on)) =
        step * share * times_on + (1.0 - step);
    return total;
}

} // namespace ebmlab::toolkit
