#pragma once

#include "sampling/packing.hpp"

namespace ebmlab::toolkit {

/// Rows of bits in the tiles that the kernels read, for products with weights.
class BitMatrix {
public:
    /// All zeros.
    BitMatrix(std::size_t rows, std::size_t columns)
        : rows_(rows), words_(pieces(columns, word_size)),
          bits_(pieces(rows, tile_size) * tile_size * words_) {}

    [[nodiscard]] std::size_t words() const { return words_; }
    /// The same word of the tile's next rows follows it, and the row's next word is a tile further.
    [[nodiscard]] std::uint32_t* word(std::size_t row, std::size_t w) {
        return &bits_[(row / tile_size * words_ + w) * tile_size + row % tile_size];
    }

    /// Lists the ones, which makes products faster if they are few. The bits must then stay.
    void list_ones();
    /// A line for each row: the bias, and the weights of the columns in which the row has a one.
    void multiply(const Line* weights, const Line& bias, Line* products) const;

private:
    std::size_t rows_;
    std::size_t words_;
    std::vector<std::uint32_t> bits_;
    /// As in OnLists, or empty.
    std::vector<std::uint16_t> places_;
    std::vector<std::uint32_t> ends_;
};

} // namespace ebmlab::toolkit
