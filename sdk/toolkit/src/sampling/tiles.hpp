#pragma once

#include "sampling/packing.hpp"

#include <ebmlab/toolkit/energy.hpp>

namespace ebmlab::toolkit {

/// Up to 128 chains: the work of one task. Nothing in it depends on which thread runs it.
struct Tile {
    static constexpr std::size_t max_blocks = tile_size / word_size;

    std::array<Generator, max_blocks> generators{};
    /// Each chain's inverse temperature, a line per block.
    std::array<Line, max_blocks> betas{};
    /// Each chain's U, as Sweeper defines it, after a measured sweep.
    std::array<double, tile_size> energies{};
    /// Word w of chain c is bits[w * tile_size + c].
    std::vector<std::uint32_t> bits;
    std::size_t blocks = 0;

    [[nodiscard]] std::size_t chains() const { return blocks * word_size; }
    /// Of a Potts energy's variable, which takes a byte in the place of a bit.
    [[nodiscard]] std::uint32_t level(std::size_t chain, std::size_t variable) const {
        return (bits[(variable / 4 * tile_size) + chain] >> (8 * (variable % 4))) & 255U;
    }
    void set_level(std::size_t chain, std::size_t variable, std::uint32_t value) {
        bits[(variable / 4 * tile_size) + chain] ^= (level(chain, variable) ^ value)
                                                    << (8 * (variable % 4));
    }
    /// For the units of one word. `offsets` has a line for each word, or is null.
    [[nodiscard]] Bath bath(std::size_t block, const Line* offsets, std::size_t word) {
        static constexpr Line none{};
        return {&generators[block], &betas[block], offsets != nullptr ? offsets + word : &none};
    }
};

/// The states and generators of many chains. The last block is filled up with spare chains.
class Tiles {
public:
    /// Starts all-off, at beta = 1.
    Tiles(std::size_t chains, EnergyRef shape, const Random& random);

    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] std::size_t words() const { return pieces(width_, is_binary() ? word_size : 4); }
    [[nodiscard]] bool is_binary() const { return levels_.width() == 0; }
    /// Of a Potts energy.
    [[nodiscard]] const Levels& levels() const { return levels_; }
    [[nodiscard]] std::size_t size() const { return tiles_.size(); }
    [[nodiscard]] Tile& operator[](std::size_t index) { return tiles_[index]; }
    [[nodiscard]] const Tile& operator[](std::size_t index) const { return tiles_[index]; }

    [[nodiscard]] std::uint32_t& word(std::size_t chain, std::size_t index) {
        return tiles_[chain / tile_size].bits[index * tile_size + chain % tile_size];
    }
    [[nodiscard]] double& energy(std::size_t chain) {
        return tiles_[chain / tile_size].energies[chain % tile_size];
    }
    void set_beta(std::size_t chain, double beta);
    /// Swaps the states and energies of two chains.
    void swap(std::size_t one, std::size_t other);

    /// Gives every state the same chance.
    void randomise(Random& random);
    /// Sets the first chains to these rows of -1/+1.
    void set_rows(const arma::mat& rows);
    /// The first `count` chains as rows of -1/+1.
    [[nodiscard]] arma::mat rows(std::size_t count, const Context* context) const;

    void save(Archive& archive) const;
    void restore(const Archive& archive);

private:
    std::size_t width_;
    Levels levels_;
    std::vector<Tile> tiles_;
};

} // namespace ebmlab::toolkit
