#include "sampling/rounded_panels.hpp"
#include "sampling/sweeper.hpp"

#include <span>

namespace ebmlab::toolkit {
namespace {

/// Draws the hidden layer given the visible one, then the reverse. U includes the hidden units.
class LayerSweeper final : public Sweeper {
public:
    LayerSweeper(const BipartiteEnergy& energy, const arma::vec& base, const Context* context,
                 Purpose purpose)
        : hidden_(energy.weights.n_cols), gaussian_(energy.hidden_units == HiddenUnits::gaussian),
          variance_(static_cast<float>(energy.hidden_variance)),
          upward_(energy.weights.n_rows, hidden_), downward_(hidden_, energy.weights.n_rows),
          rounded_upward_(upward_), rounded_downward_(downward_),
          visible_bias_(checked_lines(visible_step(energy) * energy.visible_bias - base)),
          hidden_bias_(upward_.target_words()) {
        const double step = visible_step(energy);
        const std::size_t hidden_words = upward_.target_words();
        const bool sweeps = purpose == Purpose::sweeping;
        const bool rounds = sweeps && !gaussian_;
        const std::size_t visible_words = sweeps ? downward_.target_words() : 0;
        for_each_index(hidden_words + visible_words, context, [&](std::size_t task) {
            if (task >= hidden_words) {
                const std::size_t w = task - hidden_words;
                pack_rows(energy.weights, w * word_size, step, downward_.into(w));
                if (rounds) {
                    rounded_downward_.round(downward_, w, visible_bias_[w]);
                }
                return;
            }
            const std::size_t first = task * word_size;
            const std::size_t count = std::min(word_size, hidden_ - first);
            require_in_range(energy.weights.colptr(first), count * energy.weights.n_rows);
            pack_columns(energy.weights, first, step, upward_.into(task));
            hidden_bias_[task] = checked_lines(resting_hidden_fields(energy, first, count)).front();
            if (rounds) {
                rounded_upward_.round(upward_, task, hidden_bias_[task]);
            }
        });
        for_each_index(rounds ? hidden_words + visible_words : 0, context, [&](std::size_t task) {
            if (task < hidden_words) {
                rounded_upward_.keep_true_weights(downward_, task);
            } else {
                rounded_downward_.keep_true_weights(upward_, task - hidden_words);
            }
        });
        const double unit_z =
            gaussian_ ? std::sqrt(2.0 * std::numbers::pi * energy.hidden_variance) : 2.0;
        log_constant_ = static_cast<double>(hidden_) * std::log(unit_z) +
                        (1.0 - step) * arma::accu(energy.visible_bias);
    }

    void sweep(Tile& tile, const Line* offsets, std::size_t sweeps, bool measure) const override {
        Hidden hidden = hidden_room();
        for (std::size_t sweep = 1; sweep <= sweeps; ++sweep) {
            draw_hidden(tile, hidden, offsets == nullptr, nullptr);
            const bool measured = measure && sweep == sweeps;
            if (measured) {
                measure_hidden(tile, hidden);
            }
            draw_visible(tile, hidden, offsets, measured);
        }
    }

    void weigh(Tile& tile, double* log_weights) const override {
        weigh_visible(tile, log_weights);
        TileFields fields;
        for (std::size_t w = 0; w < upward_.target_words(); ++w) {
            kernels().sum_fields(upward_.into(w), hidden_bias_[w], tile.bits.data(),
                                 upward_.source_words(), tile.chains(), fields.data());
            sum_out(fields.data(), tile.chains(), log_weights);
        }
    }

    /// Both start from the hidden units' fields.
    void weigh_and_sweep(Tile& tile, const Line* offsets, double* log_weights) const override {
        Hidden hidden = hidden_room();
        weigh_visible(tile, log_weights);
        draw_hidden(tile, hidden, false, log_weights);
        draw_visible(tile, hidden, offsets, false);
    }

private:
    /// The hidden layer of a tile: bits if it is binary, and otherwise values.
    struct Hidden {
        std::vector<std::uint32_t> bits;
        std::vector<Line> values;
    };

    [[nodiscard]] Hidden hidden_room() const {
        const std::size_t size = upward_.target_words() * tile_size;
        return {std::vector<std::uint32_t>(gaussian_ ? 0 : size),
                std::vector<Line>(gaussian_ ? size : 0)};
    }

    void weigh_visible(const Tile& tile, double* log_weights) const {
        std::fill_n(log_weights, tile.chains(), log_constant_);
        kernels().add_active_weights(visible_bias_.data(), tile.bits.data(), visible_bias_.size(),
                                     tile.chains(), log_weights);
    }

    /// Adds what summing out a word of hidden units leaves. A unit without a field adds nothing.
    void sum_out(const Line* fields, std::size_t chains, double* log_weights) const {
        if (!gaussian_) {
            kernels().add_softplus(fields, chains, log_weights);
            return;
        }
        for (std::size_t c = 0; c < chains; ++c) {
            for (const double field : std::span(fields[c].at, std::min(hidden_, word_size))) {
                log_weights[c] += 0.5 * variance_ * field * field;
            }
        }
    }

    /// Adds to `log_weights` what summing the layer out leaves, unless that is null.
    void draw_hidden(Tile& tile, Hidden& hidden, bool may_round, double* log_weights) const {
        const Kernels& run = kernels();
        TileFields room;
        for (std::size_t w = 0; w < upward_.target_words(); ++w) {
            if (may_round && rounded_upward_.has(w)) {
                run.draw_rounded(rounded_upward_.word(w), tile.bits.data(), tile.blocks,
                                 tile.generators.data(), &hidden.bits[w * tile_size]);
                continue;
            }
            Line* fields = gaussian_ ? &hidden.values[w * tile_size] : room.data();
            run.sum_fields(upward_.into(w), hidden_bias_[w], tile.bits.data(),
                           upward_.source_words(), tile.chains(), fields);
            if (log_weights != nullptr) {
                sum_out(fields, tile.chains(), log_weights);
            }
            for (std::size_t b = 0; b < tile.blocks; ++b) {
                const Bath bath = tile.bath(b, nullptr, w);
                if (gaussian_) {
                    run.draw_gaussian_word(fields + b * word_size, bath, variance_);
                } else {
                    run.draw_word(fields + b * word_size, bath,
                                  &hidden.bits[w * tile_size + b * word_size]);
                }
            }
        }
    }

    /// Starts the energies with the hidden biases' term.
    void measure_hidden(Tile& tile, const Hidden& hidden) const {
        tile.energies.fill(0.0);
        if (gaussian_) {
            for (std::size_t j = 0; j < hidden_; ++j) {
                const double bias = hidden_bias_[j / word_size].at[j % word_size];
                const Line* values = &hidden.values[j / word_size * tile_size];
                for (std::size_t c = 0; c < tile.chains(); ++c) {
                    tile.energies[c] += bias * values[c].at[j % word_size];
                }
            }
            return;
        }
        TileFields biases;
        for (std::size_t w = 0; w < hidden_bias_.size(); ++w) {
            biases.fill(hidden_bias_[w]);
            kernels().add_active_fields(biases.data(), &hidden.bits[w * tile_size], tile.chains(),
                                        tile.energies.data());
        }
    }

    void draw_visible(Tile& tile, const Hidden& hidden, const Line* offsets, bool measure) const {
        const Kernels& run = kernels();
        TileFields fields;
        for (std::size_t w = 0; w < downward_.target_words(); ++w) {
            std::uint32_t* bits = &tile.bits[w * tile_size];
            if (offsets == nullptr && !measure && rounded_downward_.has(w)) {
                run.draw_rounded(rounded_downward_.word(w), hidden.bits.data(), tile.blocks,
                                 tile.generators.data(), bits);
                continue;
            }
            if (gaussian_) {
                run.sum_real_fields(downward_.into(w), visible_bias_[w], hidden.values.data(),
                                    hidden_, tile.chains(), fields.data());
            } else {
                run.sum_fields(downward_.into(w), visible_bias_[w], hidden.bits.data(),
                               downward_.source_words(), tile.chains(), fields.data());
            }
            for (std::size_t b = 0; b < tile.blocks; ++b) {
                run.draw_word(&fields[b * word_size], tile.bath(b, offsets, w),
                              bits + b * word_size);
            }
            if (measure) {
                run.add_active_fields(fields.data(), bits, tile.chains(), tile.energies.data());
            }
        }
    }

    std::size_t hidden_;
    bool gaussian_;
    float variance_;
    Panels upward_;
    Panels downward_;
    RoundedPanels rounded_upward_;
    RoundedPanels rounded_downward_;
    std::vector<Line> visible_bias_;
    std::vector<Line> hidden_bias_;
    double log_constant_;
};

} // namespace

std::unique_ptr<const Sweeper> make_layer_sweeper(const BipartiteEnergy& energy,
                                                  const arma::vec& base, const Context* context,
                                                  Purpose purpose) {
    return std::make_unique<LayerSweeper>(energy, base, context, purpose);
}

} // namespace ebmlab::toolkit
