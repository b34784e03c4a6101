#include "sampling/packing.hpp"

namespace ebmlab::toolkit {
namespace {

/// A line for each of `count` columns from `first` on, with the 32 rows from `top` on, or zeros.
void narrow_columns(const arma::mat& matrix, std::size_t top, std::size_t first, std::size_t count,
                    double scale, Line* lines) {
    const std::size_t rows = matrix.n_rows - top;
    if (rows >= word_size) {
        kernels().narrow(matrix.colptr(first) + top, matrix.n_rows, count, scale, lines, 1);
        return;
    }
    for (std::size_t j = 0; j < count; ++j) {
        const double* column = matrix.colptr(first + j) + top;
        lines[j] = {};
        for (std::size_t k = 0; k < rows; ++k) {
            lines[j].at[k] = static_cast<float>(scale * column[k]);
        }
    }
}

} // namespace

std::vector<Line> to_lines(const arma::vec& values) {
    std::vector<Line> lines(pieces(values.n_elem, word_size));
    for (std::size_t i = 0; i < values.n_elem; ++i) {
        lines[i / word_size].at[i % word_size] = static_cast<float>(values[i]);
    }
    return lines;
}

void for_each_index(std::size_t count, const Context* context,
                    const std::function<void(std::size_t)>& task) {
    if (context != nullptr && count > 1) {
        context->parallel_for(count, task);
        return;
    }
    for (std::size_t index = 0; index < count; ++index) {
        task(index);
    }
}

void pack_columns(const arma::mat& matrix, std::size_t first, double scale, Line* lines) {
    const Kernels& run = kernels();
    const std::size_t columns = std::min<std::size_t>(word_size, matrix.n_cols - first);
    const std::size_t whole = matrix.n_rows / word_size;
    // Column by column, since the processor fetches one stream ahead far better than 32.
    for (std::size_t k = 0; k < columns; ++k) {
        run.narrow(matrix.colptr(first + k), word_size, whole, scale, lines + k, word_size);
    }
    if (matrix.n_rows % word_size != 0) {
        narrow_columns(matrix, whole * word_size, first, columns, scale, lines + whole * word_size);
    }
    for (std::size_t top = 0; top < matrix.n_rows; top += word_size) {
        std::fill(lines + top + columns, lines + top + word_size, Line{});
        run.transpose_square(lines + top);
    }
}

void pack_rows(const arma::mat& matrix, std::size_t first, double scale, Line* lines) {
    narrow_columns(matrix, first, 0, matrix.n_cols, scale, lines);
    std::fill(lines + matrix.n_cols, lines + pieces(matrix.n_cols, word_size) * word_size, Line{});
}

void pack_signs(const double* values, std::size_t count, std::size_t stride, std::uint32_t* bits) {
    const std::size_t whole = count / word_size;
    kernels().pack_signs(values, whole, stride, bits);
    if (count % word_size != 0) {
        std::uint32_t word = 0;
        for (std::size_t k = count; k-- > whole * word_size;) {
            word = 2 * word + static_cast<std::uint32_t>(values[k] > 0.0);
        }
        bits[whole * stride] = word;
    }
}

void transpose_bits(std::uint32_t* words) {
    // Swaps the off-diagonal quarters of ever smaller squares.
    std::uint32_t mask = 0xFFFFU;
    for (std::size_t half = word_size / 2; half > 0; half /= 2, mask ^= mask << half) {
        for (std::size_t i = 0; i < word_size; i = (i + half + 1) & ~half) {
            const std::uint32_t change = ((words[i] >> half) ^ words[i + half]) & mask;
            words[i] ^= change << half;
            words[i + half] ^= change;
        }
    }
}

} // namespace ebmlab::toolkit
