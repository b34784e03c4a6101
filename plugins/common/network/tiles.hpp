#pragma once

#include <ebmlab/symmetric.hpp>

// The pairs of many variables, in pieces that fit the cache. Their cut does not depend on the
// number of threads.
namespace ebmlab::network {

/// The pairs (first, second) with `first` among `rows` and less than `second`, among `columns`.
/// Both are runs of neighbours.
struct Tile {
    arma::uvec rows;
    arma::uvec columns;

    /// How many of the rows pair up with the column at `place`.
    [[nodiscard]] std::size_t rows_before(std::size_t place) const {
        return std::min<std::size_t>(rows.n_elem, columns[place] - rows[0]);
    }
};

/// The products of the tile's rows, as columns of `left`, with its columns of `right`.
inline arma::mat products_of(const arma::mat& left, const arma::mat& right, const Tile& tile) {
    return left.cols(tile.rows.front(), tile.rows.back()).t() *
           right.cols(tile.columns.front(), tile.columns.back());
}

inline constexpr std::size_t tile_side = 256;

/// A stripe is a task's share: all tiles of the same columns.
inline std::size_t stripe_count(std::size_t width) {
    return (width + tile_side - 1) / tile_side;
}

inline arma::uvec columns_of_stripe(std::size_t width, std::size_t stripe) {
    return index_range(stripe * tile_side, std::min(tile_side, width - (stripe * tile_side)));
}

/// From the first rows down to the diagonal.
inline std::vector<Tile> tiles_of_stripe(std::size_t width, std::size_t stripe) {
    std::vector<Tile> tiles;
    for (std::size_t above = 0; above <= stripe; ++above) {
        tiles.push_back(
            {.rows = columns_of_stripe(width, above), .columns = columns_of_stripe(width, stripe)});
    }
    return tiles;
}

} // namespace ebmlab::network
