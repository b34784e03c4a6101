#pragma once

#include "sampling/kernels.hpp"

#include <ebmlab/context.hpp>

// Conversions between matrices and the layouts of the kernels.
namespace ebmlab::toolkit {

constexpr std::size_t pieces(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}

/// The values in order, then zeros to the end of the last line.
std::vector<Line> to_lines(const arma::vec& values);

/// Calls the task for each index: on the context's threads, or here if it is null.
void for_each_index(std::size_t count, const Context* context,
                    const std::function<void(std::size_t)>& task);

/// Writes `scale` times the 32 columns of `matrix` from `first` on, a line per row, with zeros past
/// the last column and up to a whole word of rows.
void pack_columns(const arma::mat& matrix, std::size_t first, double scale, Line* lines);
/// The same for the transpose of `matrix`.
void pack_rows(const arma::mat& matrix, std::size_t first, double scale, Line* lines);

/// Float32 weights from a layer of sources to a layer of targets, one word of targets at a time.
class Panels {
public:
    Panels(std::size_t sources, std::size_t targets)
        : source_words_(pieces(sources, word_size)), target_words_(pieces(targets, word_size)),
          lines_(
              std::make_unique_for_overwrite<Line[]>(source_words_ * word_size * target_words_)) {}

    [[nodiscard]] std::size_t source_words() const { return source_words_; }
    [[nodiscard]] std::size_t target_words() const { return target_words_; }
    /// A line for each source.
    [[nodiscard]] Line* into(std::size_t word) { return &lines_[word * source_words_ * word_size]; }
    [[nodiscard]] const Line* into(std::size_t word) const {
        return &lines_[word * source_words_ * word_size];
    }

private:
    std::size_t source_words_;
    std::size_t target_words_;
    std::unique_ptr<Line[]> lines_;
};

/// The signs of the values as bits, 1 for a positive one, in words that lie `stride` apart.
void pack_signs(const double* values, std::size_t count, std::size_t stride, std::uint32_t* bits);
/// Transposes a 32 x 32 matrix of bits in place.
void transpose_bits(std::uint32_t* words);

} // namespace ebmlab::toolkit
