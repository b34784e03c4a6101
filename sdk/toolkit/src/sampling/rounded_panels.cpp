#include "sampling/rounded_panels.hpp"

namespace ebmlab::toolkit {
namespace {

/// Line j of `weights` has what spin j gives to each later one.
std::unique_ptr<InnerSums> inner_sums(const ShortLine* weights) {
    auto sums = std::make_unique<InnerSums>();
    for (std::size_t i = 0; i < word_size; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            std::int16_t* table = sums->at[i][j / InnerSums::group_size];
            const std::size_t bit = std::size_t{1} << (j % InnerSums::group_size);
            for (std::size_t pattern = 0; pattern < bit; ++pattern) {
                table[bit + pattern] = static_cast<std::int16_t>(table[pattern] + weights[j].at[i]);
            }
        }
    }
    return sums;
}

} // namespace

void RoundedPanels::round(const Panels& panels, std::size_t w, const Line& bias,
                          const Line* inner) {
    Word& word = words_[w];
    word.bias = bias;
    word.weights = std::make_unique_for_overwrite<ShortLine[]>((source_words_ + 1) * word_size);
    if (!kernels().round_weights(panels.into(w), source_words_, inner, bias, word.weights.get(),
                                 word.rounding)) {
        word.weights.reset();
    } else if (inner != nullptr) {
        word.inner = inner_sums(&word.weights[source_words_ * word_size]);
    }
}

void RoundedPanels::keep_true_weights(const Panels& reverse, std::size_t w, const Line* inner) {
    if (!has(w)) {
        return;
    }
    auto& lines = words_[w].true_weights;
    lines = std::make_unique_for_overwrite<Line[]>(word_size * source_words_);
    for (std::size_t k = 0; k < word_size; ++k) {
        for (std::size_t source = 0; source < source_words_; ++source) {
            lines[k * source_words_ + source] = reverse.into(source)[w * word_size + k];
        }
    }
    // By symmetry, what a spin gives to later ones is what they give to it.
    for (std::size_t k = 0; inner != nullptr && k < word_size; ++k) {
        std::copy(inner[k].at + k, inner[k].at + word_size, lines[k * source_words_ + w].at + k);
    }
}

} // namespace ebmlab::toolkit
