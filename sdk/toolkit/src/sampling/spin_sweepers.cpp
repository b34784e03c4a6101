#include "sampling/rounded_panels.hpp"
#include "sampling/sweeper.hpp"

namespace ebmlab::toolkit {
namespace {

/// With s = 2x - 1, s'Js/2 + h's = x'(4J)x/2 + 2(h - J1)'x + 1'J1/2 - 1'h.
class SpinSweeper : public Sweeper {
public:
    void weigh(Tile& tile, double* log_weights) const final {
        sweep(tile, nullptr, 0, true);
        for (std::size_t c = 0; c < tile.chains(); ++c) {
            log_weights[c] = log_constant_ + tile.energies[c];
        }
    }

protected:
    static constexpr double coupling_scale = 4.0;

    SpinSweeper(const PairwiseEnergy& energy, const arma::vec& base)
        : width_(energy.couplings.n_cols) {
        const arma::vec totals = arma::sum(energy.couplings, 0).t();
        bias_ = checked_lines(2.0 * (energy.fields - totals) - base);
        log_constant_ = arma::accu(0.5 * totals - energy.fields);
    }

    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] const Line* bias() const { return bias_.data(); }

private:
    std::size_t width_;
    std::vector<Line> bias_;
    double log_constant_;
};

/// Costs one vector operation per link, across chains.
class SparseSweeper final : public SpinSweeper {
public:
    SparseSweeper(const PairwiseEnergy& energy, const arma::vec& base)
        : SpinSweeper(energy, base), no_offsets_(pieces(width(), word_size)) {
        for (std::size_t i = 0; i < width(); ++i) {
            const double* column = energy.couplings.colptr(i);
            for (std::size_t j = 0; j < width(); ++j) {
                if (column[j] != 0.0) {
                    links_.push_back({static_cast<std::uint32_t>(j),
                                      static_cast<float>(coupling_scale * column[j])});
                }
            }
            starts_.push_back(links_.size());
        }
    }

    void sweep(Tile& tile, const Line* offsets, std::size_t sweeps, bool measure) const override {
        const Graph graph{width(), starts_.data(), links_.data(), bias()};
        const auto states = std::make_unique_for_overwrite<Line[]>(width());
        offsets = offsets != nullptr ? offsets : no_offsets_.data();
        for (std::size_t b = 0; b < tile.blocks; ++b) {
            kernels().sweep_graph(graph, tile.bath(b, offsets, 0), sweeps, states.get(),
                                  &tile.bits[b * word_size],
                                  measure ? &tile.energies[b * word_size] : nullptr);
        }
    }

private:
    std::vector<Line> no_offsets_;
    std::vector<std::size_t> starts_{0};
    std::vector<Link> links_;
};

/// Takes a word's fields from tables of partial sums, then updates its spins in turn.
class DenseSweeper final : public SpinSweeper {
public:
    DenseSweeper(const PairwiseEnergy& energy, const arma::vec& base, const Context* context,
                 Purpose purpose)
        : SpinSweeper(energy, base), couplings_(width(), width()), rounded_(couplings_) {
        // For each spin, what it gives to the later ones of its word.
        std::vector<Line> to_later(couplings_.target_words() * word_size);
        for_each_index(couplings_.target_words(), context, [&](std::size_t w) {
            pack_rows(energy.couplings, w * word_size, coupling_scale, couplings_.into(w));
            // Within its word, a spin's table field comes only from later spins, which are still
            // old at its turn. By symmetry, line i is then also what spin i feels from earlier
            // ones.
            Line* own = couplings_.into(w) + w * word_size;
            Line* inner = &to_later[w * word_size];
            for (std::size_t i = 0; i < word_size; ++i) {
                std::swap_ranges(own[i].at + i, own[i].at + word_size, inner[i].at + i);
            }
            if (purpose == Purpose::sweeping) {
                rounded_.round(couplings_, w, bias()[w], inner);
            }
        });
        for_each_index(couplings_.target_words(), context, [&](std::size_t w) {
            rounded_.keep_true_weights(couplings_, w, &to_later[w * word_size]);
        });
    }

    void sweep(Tile& tile, const Line* offsets, std::size_t sweeps, bool measure) const override {
        const Kernels& run = kernels();
        const std::size_t words = couplings_.target_words();
        for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
            for (std::size_t w = 0; w < words; ++w) {
                draw_word(tile, offsets, w);
            }
        }
        if (measure) {
            TileFields fields;
            tile.energies.fill(0.0);
            for (std::size_t w = 0; w < words; ++w) {
                // The fields from later spins alone count each pair once.
                const std::uint32_t* bits = &tile.bits[w * tile_size];
                run.sum_fields(own_word(w), bias()[w], bits, words - w, tile.chains(),
                               fields.data());
                run.add_active_fields(fields.data(), bits, tile.chains(), tile.energies.data());
            }
        }
    }

private:
    void draw_word(Tile& tile, const Line* offsets, std::size_t w) const {
        const Kernels& run = kernels();
        const std::size_t units = std::min(word_size, width() - w * word_size);
        if (offsets == nullptr && rounded_.has(w)) {
            run.draw_rounded_in_turn(rounded_.word(w), rounded_.inner(w), w, units, tile.blocks,
                                     tile.generators.data(), tile.bits.data());
            return;
        }
        TileFields fields;
        run.sum_fields(couplings_.into(w), bias()[w], tile.bits.data(), couplings_.source_words(),
                       tile.chains(), fields.data());
        for (std::size_t b = 0; b < tile.blocks; ++b) {
            run.draw_word_in_turn(&fields[b * word_size], own_word(w), units,
                                  tile.bath(b, offsets, w),
                                  &tile.bits[w * tile_size + b * word_size]);
        }
    }

    [[nodiscard]] const Line* own_word(std::size_t w) const {
        return couplings_.into(w) + w * word_size;
    }

    Panels couplings_;
    RoundedPanels rounded_;
};

/// Whether following links beats the tables. Their times cross near this count on AVX2.
bool is_sparse(const arma::mat& couplings) {
    const auto links = std::ranges::count_if(couplings, [](double value) { return value != 0.0; });
    // Few wider models can be rounded, and tables in float32 are slower.
    const std::size_t width = couplings.n_cols;
    return static_cast<std::size_t>(links) < width * (width / (width <= 2048 ? 22 : 16) + 8);
}

} // namespace

std::unique_ptr<const Sweeper> make_spin_sweeper(const PairwiseEnergy& energy,
                                                 const arma::vec& base, const Context* context,
                                                 Purpose purpose) {
    if (is_sparse(energy.couplings)) {
        return std::make_unique<SparseSweeper>(energy, base);
    }
    return std::make_unique<DenseSweeper>(energy, base, context, purpose);
}

} // namespace ebmlab::toolkit
