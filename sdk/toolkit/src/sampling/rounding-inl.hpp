// Fields and chances in 16 bits, and the bounds of their errors. Highway includes this once for
// each instruction set.
#if defined(EBMLAB_SAMPLING_ROUNDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EBMLAB_SAMPLING_ROUNDING_INL
#undef EBMLAB_SAMPLING_ROUNDING_INL
#else
#define EBMLAB_SAMPLING_ROUNDING_INL
#endif

#include "sampling/lines-inl.hpp"

#include <algorithm>
#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace ebmlab::toolkit::HWY_NAMESPACE {

constexpr hn::ScalableTag<std::int16_t> ds;
using Shorts = hn::Vec<hn::ScalableTag<std::int16_t>>;
constexpr std::size_t short_lanes = hn::MaxLanes(ds);
constexpr std::size_t short_parts = word_size / short_lanes;

HWY_INLINE Shorts load(const ShortLine& line, std::size_t part) {
    return hn::Load(ds, line.at + part * short_lanes);
}

HWY_INLINE void store(Shorts value, ShortLine& line, std::size_t part) {
    hn::Store(value, ds, line.at + part * short_lanes);
}

HWY_INLINE Shorts shorts(std::int16_t value) {
    return hn::Set(ds, value);
}

// The logistic function

constexpr std::int16_t largest_short = 32767;
/// The log-odds that rounded_chance() counts in.
constexpr float logistic_unit = 15.5F / 32768;
/// Its largest error over all arguments, out of 2^16, is 13. The slope taken from it loses 3 more.
constexpr std::int16_t logistic_error = 16;

/// 2^16 (1 / (1 + exp(-x)) - 1/2) for x = steps * stretch * logistic_unit. `cap` is the most steps
/// for which that product fits.
HWY_INLINE Shorts rounded_chance(Shorts steps, Shorts stretch, Shorts cap) {
    // (1 - x / 15.5)^8 falls almost like the tail, and a minimax polynomial mends the rest.
    Shorts tail = hn::Sub(shorts(largest_short), hn::Mul(hn::Min(hn::Abs(steps), cap), stretch));
    tail = hn::MulFixedPoint15(tail, tail);
    tail = hn::MulFixedPoint15(tail, tail);
    tail = hn::MulFixedPoint15(tail, tail);
    const Shorts rest = hn::Sub(shorts(largest_short), tail);
    Shorts mend = hn::Add(shorts(-12655), hn::MulFixedPoint15(rest, shorts(-13975)));
    mend = hn::Add(shorts(1044), hn::MulFixedPoint15(rest, mend));
    const Shorts size = hn::Sub(rest, hn::MulFixedPoint15(hn::MulFixedPoint15(tail, rest), mend));
    return hn::Xor(size, hn::ShiftRight<15>(steps));
}

// Rounding the weights

HWY_INLINE float largest_lane(Floats values) {
    return hn::GetLane(hn::MaxOfLanes(df, values));
}

/// The largest size that any target's field can have, and that any word of sources can add to it.
struct Reach {
    float field = 0.0F;
    float word = 0.0F;
};

inline Reach reach_of(const Line* weights, std::size_t words, const Line* inner, const Line& bias) {
    Sum middle(bias);
    Sum radius(0.0F);
    Floats word_reach = hn::Zero(df);
    for (std::size_t w = 0; w < words + (inner != nullptr ? 1 : 0); ++w) {
        const Line* lines = w < words ? weights + w * word_size : inner;
        Sum sum(0.0F);
        Sum size(0.0F);
        for (std::size_t j = 0; j < word_size; ++j) {
            sum.add(lines[j]);
            EBMLAB_UNROLL
            for (std::size_t p = 0; p < parts; ++p) {
                size.part[p] = hn::Add(size.part[p], hn::Abs(load(lines[j], p)));
            }
        }
        middle.add(sum, 0.5F);
        radius.add(size, 0.5F);
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            word_reach = hn::Max(word_reach, hn::Add(hn::Abs(sum.part[p]), size.part[p]));
        }
    }
    Reach reach{.field = 0.0F, .word = 0.5F * largest_lane(word_reach)};
    for (std::size_t p = 0; p < parts; ++p) {
        reach.field =
            std::max(reach.field, largest_lane(hn::Add(hn::Abs(middle.part[p]), radius.part[p])));
    }
    return reach;
}

/// Whichever sources are on, what rounding took from a target's field is within middle +- radius.
struct Residue {
    Sum middle;
    Sum radius;
};

/// Rounds `count` lines to multiples of `share` steps.
HWY_INLINE void round_lines(const Line* weights, std::size_t count, float step, float share,
                            ShortLine* rounded, Residue& residue) {
    const hn::Rebind<std::int16_t, decltype(di)> narrow;
    const Floats scale = all(1.0F / (step * share));
    Sum sum(0.0F);
    Sum size(0.0F);
    for (std::size_t j = 0; j < count; ++j) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            const Floats scaled = hn::Mul(load(weights[j], p), scale);
            const Floats whole = hn::Round(scaled);
            hn::Store(hn::DemoteTo(narrow, hn::ConvertTo(di, whole)), narrow,
                      rounded[j].at + p * lanes);
            const Floats lost = hn::Sub(scaled, whole);
            sum.part[p] = hn::Add(sum.part[p], lost);
            size.part[p] = hn::Add(size.part[p], hn::Abs(lost));
        }
    }
    residue.middle.add(sum, 0.5F * share);
    residue.radius.add(size, 0.5F * share);
}

inline bool round_weights(const Line* weights, std::size_t words, const Line* inner,
                          const Line& bias, ShortLine* rounded, Rounding& rounding) {
    // It leaves room for the errors that `most_doubt` allows.
    constexpr float most_steps = 32000.0F;
    // With one draw in twenty in doubt, true fields for all are about as fast.
    constexpr float most_doubt = 65536.0F / 40;
    // A chance grows by at most a quarter of its log-odds.
    constexpr float steepest = 65536.0F / 4;

    const Reach reach = reach_of(weights, words, inner, bias);
    const float stretch =
        std::floor(std::max(reach.field, reach.word) / (most_steps * logistic_unit)) + 1.0F;
    const float step = stretch * logistic_unit;
    if (!(steepest * step < most_doubt)) {
        return false;
    }
    const float shrink =
        std::min(std::floor(32768.0F * reach.word / (most_steps * step)) + 1.0F, 32767.0F);
    Residue residue{.middle = Sum(0.0F), .radius = Sum(0.0F)};
    round_lines(weights, words * word_size, step, shrink / 32768, rounded, residue);
    if (inner != nullptr) {
        round_lines(inner, word_size, step, 1.0F, rounded + words * word_size, residue);
    }

    Line middle;
    Line radius;
    residue.middle.write(middle);
    residue.radius.write(radius);
    // Half a step for each word's sum and for the bias, and a whole one for float32.
    const float error = std::ranges::max(radius.at) + 0.5F * static_cast<float>(words) + 1.5F;
    // The logistic function's slope grows by at most the factor exp(x) over a distance x.
    const float doubt = std::ceil(steepest * std::expm1(step * error));
    if (doubt > most_doubt) {
        return false;
    }
    for (std::size_t k = 0; k < word_size; ++k) {
        rounding.bias.at[k] =
            static_cast<std::int16_t>(std::nearbyint(bias.at[k] / step + middle.at[k]));
    }
    rounding.shrink = static_cast<std::int16_t>(shrink);
    rounding.stretch = static_cast<std::int16_t>(stretch);
    rounding.doubt = static_cast<std::int16_t>(doubt);
    return true;
}

// Fields

using ShortSums = ShortLine[groups][patterns];

/// For each group of four sources, the summed weights of each of its 16 patterns.
template <std::size_t Parts, class Tag, class AnyLine>
HWY_INLINE void tabulate(Tag tag, const AnyLine* weights, AnyLine (&table)[groups][patterns]) {
    for (std::size_t g = 0; g < groups; ++g, weights += group_size) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < Parts; ++p) {
            const hn::Vec<Tag> a = load(weights[0], p);
            const hn::Vec<Tag> b = load(weights[1], p);
            const hn::Vec<Tag> c = load(weights[2], p);
            const hn::Vec<Tag> d = load(weights[3], p);
            const hn::Vec<Tag> both = hn::Add(a, b);
            const hn::Vec<Tag> high[] = {hn::Zero(tag), c, d, hn::Add(c, d)};
            EBMLAB_UNROLL
            for (std::size_t k = 0; k < 4; ++k) {
                store(high[k], table[g][4 * k], p);
                store(hn::Add(high[k], a), table[g][4 * k + 1], p);
                store(hn::Add(high[k], b), table[g][4 * k + 2], p);
                store(hn::Add(high[k], both), table[g][4 * k + 3], p);
            }
        }
    }
}

HWY_INLINE void add_rounded_word(const RowFinder<ShortLine>& finder, std::size_t chain,
                                 Shorts shrink, const ShortLine& start, ShortLine& field) {
    Shorts sum[short_parts];
    EBMLAB_UNROLL
    for (std::size_t g = 0; g < groups; ++g) {
        const ShortLine& row = finder.row(chain, g);
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < short_parts; ++p) {
            sum[p] = g == 0 ? load(row, p) : hn::Add(sum[p], load(row, p));
        }
    }
    EBMLAB_UNROLL
    for (std::size_t p = 0; p < short_parts; ++p) {
        store(hn::Add(load(start, p), hn::MulFixedPoint15(sum[p], shrink)), field, p);
    }
}

/// `chains` is a multiple of four.
inline void sum_rounded_fields(const RoundedWord& target, const std::uint32_t* bits,
                               std::size_t chains, ShortLine* fields) {
    constexpr std::size_t chains_per_line = tile_size / word_size;
    const Shorts shrink = shorts(target.rounding->shrink);
    ShortSums table;
    for (std::size_t w = 0; w < target.source_words; ++w, bits += tile_size) {
        const RowFinder<ShortLine> finder(table, bits, chains);
        tabulate<short_parts>(ds, target.weights + w * word_size, table);
        const ShortLine* start = w == 0 ? &target.rounding->bias : fields;
        const std::size_t stride = w == 0 ? 0 : 1;
        const ShortLine* next = target.weights + (w + 1) * word_size;
        const Line* true_weights = target.true_weights + w * word_size;
        for (std::size_t c = 0; c < chains; c += chains_per_line) {
            prefetch(*next++);
            prefetch(*true_weights++);
            EBMLAB_UNROLL
            for (std::size_t k = c; k < c + chains_per_line; ++k, start += stride) {
                add_rounded_word(finder, k, shrink, *start, fields[k]);
            }
        }
    }
}

} // namespace ebmlab::toolkit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
