#include "sampling/bit_matrix.hpp"

#include <bit>

namespace ebmlab::toolkit {

void BitMatrix::list_ones() {
    constexpr std::size_t span_words = OnLists::span / word_size;
    ends_.reserve(rows_ * pieces(words_, span_words));
    std::array<std::uint16_t, OnLists::span + 1> list{};
    for (std::size_t first = 0; first < words_; first += span_words) {
        const std::size_t words = std::min(span_words, words_ - first);
        for (std::size_t row = 0; row < rows_; ++row) {
            const std::uint32_t* bits = word(row, first);
            std::size_t count = 0;
            for (std::size_t w = 0; w < words; w += 2) {
                const std::uint64_t high = w + 1 < words ? bits[(w + 1) * tile_size] : 0;
                for (std::uint64_t left = bits[w * tile_size] | high << word_size; left != 0;
                     left &= left - 1) {
                    const auto bit = static_cast<std::size_t>(std::countr_zero(left));
                    list[count++] = static_cast<std::uint16_t>((w * word_size + bit) * word_size);
                }
            }
            list[count] = OnLists::span * word_size;
            places_.insert(places_.end(), list.data(),
                           list.data() + pieces(count, OnLists::padding) * OnLists::padding);
            ends_.push_back(static_cast<std::uint32_t>(places_.size()));
        }
    }
}

void BitMatrix::multiply(const Line* weights, const Line& bias, Line* products) const {
    if (!ends_.empty()) {
        kernels().sum_listed_fields(weights, bias, {places_.data(), ends_.data(), words_, rows_},
                                    products);
        return;
    }
    for (std::size_t row = 0; row < rows_; row += tile_size) {
        kernels().sum_fields(weights, bias, &bits_[row * words_], words_,
                             std::min(tile_size, rows_ - row), products + row);
    }
}

} // namespace ebmlab::toolkit
