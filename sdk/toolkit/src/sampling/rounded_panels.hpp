#pragma once

#include "sampling/packing.hpp"

namespace ebmlab::toolkit {

/// Panels once more in 16 bits, for each word of targets whose weights are small enough to gain.
class RoundedPanels {
public:
    /// Has no word until round() is called for it.
    explicit RoundedPanels(const Panels& shape)
        : source_words_(shape.source_words()), words_(shape.target_words()) {}

    /// `inner` is as for Kernels::round_weights. Threads may round a word each.
    void round(const Panels& panels, std::size_t w, const Line& bias, const Line* inner = nullptr);
    /// Follows round(), once `reverse` has all the same weights from the targets to the sources.
    void keep_true_weights(const Panels& reverse, std::size_t w, const Line* inner = nullptr);

    [[nodiscard]] bool has(std::size_t w) const { return words_[w].weights != nullptr; }
    [[nodiscard]] RoundedWord word(std::size_t w) const {
        return {.rounding = &words_[w].rounding,
                .weights = words_[w].weights.get(),
                .source_words = source_words_,
                .true_bias = &words_[w].bias,
                .true_weights = words_[w].true_weights.get()};
    }
    [[nodiscard]] const InnerSums& inner(std::size_t w) const { return *words_[w].inner; }

private:
    struct Word {
        Line bias;
        Rounding rounding;
        std::unique_ptr<ShortLine[]> weights;
        std::unique_ptr<InnerSums> inner;
        /// A copy, as a target's weights lie so far apart in the panels that each misses the cache.
        std::unique_ptr<Line[]> true_weights;
    };

    std::size_t source_words_;
    std::vector<Word> words_;
};

} // namespace ebmlab::toolkit
