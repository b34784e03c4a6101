#include "sampling/tiles.hpp"

namespace ebmlab::toolkit {
namespace {

/// Visits every word that a save must keep.
template <class Container, class Visit> void visit_words(Container& tiles, Visit visit) {
    for (auto& tile : tiles) {
        std::ranges::for_each(tile.bits, visit);
        for (auto& generator : tile.generators) {
            for (auto& words : generator.state) {
                std::ranges::for_each(words, visit);
            }
        }
    }
}

void seed(Generator& generator, Random random) {
    for (auto& words : generator.state) {
        for (std::uint32_t& word : words) {
            word = static_cast<std::uint32_t>(random.bits());
        }
    }
}

} // namespace

Tiles::Tiles(std::size_t chains, EnergyRef shape, const Random& random)
    : width_(shape.width()), levels_(shape.potts() != nullptr ? shape.potts()->levels : Levels()),
      tiles_(pieces(chains, tile_size)) {
    for (std::size_t t = 0; t < tiles_.size(); ++t) {
        Tile& tile = tiles_[t];
        tile.blocks = pieces(std::min(tile_size, chains - t * tile_size), word_size);
        tile.bits.resize(words() * tile_size);
        for (std::size_t b = 0; b < tile.blocks; ++b) {
            seed(tile.generators[b], random.fork(t * Tile::max_blocks + b));
            std::ranges::fill(tile.betas[b].at, 1.0F);
        }
    }
}

void Tiles::set_beta(std::size_t chain, double beta) {
    Line& betas = tiles_[chain / tile_size].betas[chain % tile_size / word_size];
    betas.at[chain % word_size] = static_cast<float>(beta);
}

void Tiles::swap(std::size_t one, std::size_t other) {
    for (std::size_t w = 0; w < words(); ++w) {
        std::swap(word(one, w), word(other, w));
    }
    std::swap(energy(one), energy(other));
}

void Tiles::randomise(Random& random) {
    for (Tile& tile : tiles_) {
        if (is_binary()) {
            std::ranges::generate(tile.bits,
                                  [&] { return static_cast<std::uint32_t>(random.bits()); });
        }
        for (std::size_t i = 0; i < levels_.width(); ++i) {
            for (std::size_t c = 0; c < tile.chains(); ++c) {
                tile.set_level(c, i, static_cast<std::uint32_t>(random.below(levels_.count(i))));
            }
        }
    }
}

void Tiles::set_rows(const arma::mat& rows) {
    if (!is_binary()) {
        for (std::size_t i = 0; i < width_; ++i) {
            const auto last = static_cast<double>(levels_.count(i) - 1);
            for (std::size_t c = 0; c < rows.n_rows; ++c) {
                tiles_[c / tile_size].set_level(
                    c % tile_size, i,
                    static_cast<std::uint32_t>(std::clamp(rows.at(c, i), 0.0, last)));
            }
        }
        return;
    }
    for (std::size_t w = 0; w < words(); ++w) {
        const std::size_t units = std::min(word_size, width_ - w * word_size);
        for (std::size_t first = 0; first < rows.n_rows; first += word_size) {
            const std::size_t count = std::min<std::size_t>(word_size, rows.n_rows - first);
            std::array<std::uint32_t, word_size> square{};
            for (std::size_t i = 0; i < units; ++i) {
                pack_signs(rows.colptr(w * word_size + i) + first, count, 1, &square[i]);
            }
            transpose_bits(square.data());
            std::copy_n(square.begin(), count, &word(first, w));
        }
    }
}

arma::mat Tiles::rows(std::size_t count, const Context* context) const {
    arma::mat rows(count, width_, arma::fill::none);
    if (!is_binary()) {
        for (std::size_t i = 0; i < width_; ++i) {
            for (std::size_t c = 0; c < count; ++c) {
                rows.at(c, i) = tiles_[c / tile_size].level(c % tile_size, i);
            }
        }
        return rows;
    }
    const Kernels& run = kernels();
    for_each_index(words(), context, [&](std::size_t w) {
        for (std::size_t i = w * word_size; i < std::min(width_, (w + 1) * word_size); ++i) {
            for (std::size_t first = 0; first < count; first += tile_size) {
                run.unpack_spins(&tiles_[first / tile_size].bits[w * tile_size], i % word_size,
                                 std::min(tile_size, count - first), rows.colptr(i) + first);
            }
        }
    });
    return rows;
}

void Tiles::save(Archive& archive) const {
    Archive::Words words;
    visit_words(tiles_, [&](std::uint32_t word) { words.push_back(word); });
    archive.put("tiles", std::move(words));
}

void Tiles::restore(const Archive& archive) {
    const Archive::Words& saved = archive.words("tiles");
    std::size_t expected = 0;
    visit_words(tiles_, [&](std::uint32_t /*word*/) { ++expected; });
    if (saved.size() != expected) {
        throw InputError("the saved chains differ from these in number or size; start a new run");
    }
    auto next = saved.begin();
    visit_words(tiles_, [&](std::uint32_t& word) { word = static_cast<std::uint32_t>(*next++); });
}

} // namespace ebmlab::toolkit
