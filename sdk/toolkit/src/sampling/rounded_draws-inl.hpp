// Exact heat-bath draws, of which 16 bits settle nearly all. Highway includes this once for each
// instruction set.
#if defined(EBMLAB_SAMPLING_ROUNDED_DRAWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EBMLAB_SAMPLING_ROUNDED_DRAWS_INL
#undef EBMLAB_SAMPLING_ROUNDED_DRAWS_INL
#else
#define EBMLAB_SAMPLING_ROUNDED_DRAWS_INL
#endif

#include "sampling/rounding-inl.hpp"

#include <bit>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace ebmlab::toolkit::HWY_NAMESPACE {

using ShortMask = hn::Mask<hn::ScalableTag<std::int16_t>>;

/// The first 16 bits of a uniform number for each of 32 x 32 draws, less 2^15.
class ShortNoise {
public:
    HWY_INLINE void fill(Generator& generator, std::size_t lines) {
        random_bits(generator, (lines + 1) / 2, pairs_);
    }
    /// For spare chains, whose fields are zero: numbers that leave no draw in doubt.
    void fill_for_certainty() { std::memset(static_cast<void*>(pairs_), 0x7F, sizeof pairs_); }
    [[nodiscard]] HWY_INLINE Shorts load(std::size_t line, std::size_t part) const {
        return hn::Load(ds, place(line, part * short_lanes));
    }
    [[nodiscard]] std::int16_t at(std::size_t line, std::size_t lane) const {
        std::int16_t value = 0;
        std::memcpy(&value, place(line, lane), sizeof value);
        return value;
    }

private:
    /// Only for loads that may alias, as Highway's do.
    [[nodiscard]] const std::int16_t* place(std::size_t line, std::size_t lane) const {
        return reinterpret_cast<const std::int16_t*>(pairs_) + line * word_size + lane;
    }

    Line pairs_[word_size / 2];
};

/// A unit turns on if its uniform number is below its chance.
struct Verdict {
    ShortMask surely_on;
    ShortMask in_doubt;
};

class Judge {
public:
    HWY_INLINE explicit Judge(const Rounding& rounding)
        : stretch_(shorts(rounding.stretch)),
          cap_(shorts(static_cast<std::int16_t>(largest_short / rounding.stretch))),
          doubt_(shorts(rounding.doubt)), most_doubt_(hn::Add(doubt_, shorts(logistic_error))) {}

    [[nodiscard]] HWY_INLINE Verdict operator()(Shorts field, Shorts noise) const {
        const Shorts chance = rounded_chance(field, stretch_, cap_);
        // The slope at a chance p is 1 - (2p - 1)^2 of the steepest.
        const Shorts doubt =
            hn::Sub(most_doubt_, hn::MulFixedPoint15(hn::MulFixedPoint15(chance, doubt_), chance));
        const Shorts lead = hn::SaturatedSub(chance, noise);
        const ShortMask surely_on = hn::Gt(lead, doubt);
        return {surely_on, hn::Xor(surely_on, hn::Gt(lead, hn::Neg(doubt)))};
    }

private:
    Shorts stretch_;
    Shorts cap_;
    Shorts doubt_;
    Shorts most_doubt_;
};

HWY_INLINE std::uint32_t bits_of(ShortMask mask, std::size_t part) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(ds, mask, bytes);
    std::uint32_t bits = 0;
    EBMLAB_UNROLL
    for (std::size_t k = 0; 8 * k < short_lanes; ++k) {
        bits |= std::uint32_t{bytes[k]} << (8 * k);
    }
    return bits << (part * short_lanes);
}

HWY_INLINE std::uint32_t bits_of(const ShortLine& masks) {
    std::uint32_t bits = 0;
    EBMLAB_UNROLL
    for (std::size_t p = 0; p < short_parts; ++p) {
        bits |= bits_of(hn::MaskFromVec(load(masks, p)), p);
    }
    return bits;
}

// The draws in doubt

/// The field of one target in the chain whose first word is `sources`.
HWY_INLINE float true_field(const RoundedWord& target, std::size_t unit,
                            const std::uint32_t* sources) {
    const Line* weights = target.true_weights + unit * target.source_words;
    return target.true_bias->at[unit] + sum_active(weights, sources, target.source_words);
}

/// Whether a unit turns on. Its number gets 32 more bits if the first 16 tie with its chance.
HWY_INLINE bool turns_on(float field, std::int16_t noise, Generator& generator) {
    // The rarer outcome's chance keeps its digits.
    const double rarer = 65536.0F / (1.0F + std::exp(std::abs(field)));
    const double lead = std::copysign(32768.0 - rarer, double{field}) - noise;
    if (HWY_LIKELY(std::abs(lead - 0.5) >= 0.5)) {
        return lead > 0.0;
    }
    Line more;
    random_bits(generator, 1, &more);
    std::uint32_t bits = 0;
    std::memcpy(&bits, more.at, sizeof bits);
    return (bits + 0.5) * 0x1p-32 < lead;
}

// Independent units

inline void draw_rounded(const RoundedWord& target, const std::uint32_t* sources,
                         std::size_t blocks, Generator* generators, std::uint32_t* bits) {
    ShortLine fields[tile_size];
    sum_rounded_fields(target, sources, blocks * word_size, fields);
    const Judge judge(*target.rounding);
    for (std::size_t b = 0; b < blocks; ++b, sources += word_size, bits += word_size) {
        ShortNoise noise;
        noise.fill(generators[b], word_size);
        std::uint32_t doubts[word_size];
        std::uint32_t chains_in_doubt = 0;
        for (std::size_t c = 0; c < word_size; ++c) {
            std::uint32_t on = 0;
            std::uint32_t in_doubt = 0;
            EBMLAB_UNROLL
            for (std::size_t p = 0; p < short_parts; ++p) {
                const Verdict verdict = judge(load(fields[b * word_size + c], p), noise.load(c, p));
                on |= bits_of(verdict.surely_on, p);
                in_doubt |= bits_of(verdict.in_doubt, p);
            }
            bits[c] = on;
            doubts[c] = in_doubt;
            chains_in_doubt |= static_cast<std::uint32_t>(in_doubt != 0) << c;
        }
        for (; chains_in_doubt != 0; chains_in_doubt &= chains_in_doubt - 1) {
            const auto c = static_cast<std::size_t>(std::countr_zero(chains_in_doubt));
            for (std::uint32_t left = doubts[c]; left != 0; left &= left - 1) {
                const auto k = static_cast<std::size_t>(std::countr_zero(left));
                const float field = true_field(target, k, sources + c);
                bits[c] |=
                    static_cast<std::uint32_t>(turns_on(field, noise.at(c, k), generators[b])) << k;
            }
        }
    }
}

// Spins in turn

HWY_INLINE void transpose(const ShortLine* from, ShortLine* to) {
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t i = 0; i < word_size; ++i) {
        for (std::size_t j = 0; j < word_size; ++j) {
            to[j].at[i] = from[i].at[j];
        }
    }
#else
    // Interleaving stays inside 128 bits, so three rounds transpose every square of 8 x 8.
    constexpr std::size_t side = 8;
    for (std::size_t i = 0; i < word_size; i += side) {
        for (std::size_t p = 0; p < short_parts; ++p) {
            Shorts rows[side];
            EBMLAB_UNROLL
            for (std::size_t k = 0; k < side; ++k) {
                rows[k] = load(from[i + k], p);
            }
            EBMLAB_UNROLL
            for (std::size_t round = 0; round < 3; ++round) {
                Shorts next[side];
                EBMLAB_UNROLL
                for (std::size_t k = 0; k < side / 2; ++k) {
                    next[2 * k] = hn::InterleaveLower(ds, rows[k], rows[k + side / 2]);
                    next[2 * k + 1] = hn::InterleaveUpper(ds, rows[k], rows[k + side / 2]);
                }
                EBMLAB_UNROLL
                for (std::size_t k = 0; k < side; ++k) {
                    rows[k] = next[k];
                }
            }
            EBMLAB_UNROLL
            for (std::size_t k = 0; k < side; ++k) {
                ShortLine squares;
                store(rows[k], squares, 0);
                EBMLAB_UNROLL
                for (std::size_t first = 0; first < short_lanes; first += side) {
                    std::memcpy(to[p * short_lanes + first + k].at + i, squares.at + first,
                                side * sizeof(std::int16_t));
                }
            }
        }
    }
#endif
}

constexpr std::size_t tile_blocks = tile_size / word_size;

/// A table in a register, looked up by the places of an entry's two bytes.
class EightSums {
public:
    static constexpr std::int16_t first = 0x0100;
    static constexpr std::int16_t spacing = 0x0202;

    static std::uint32_t pattern_at(std::int16_t place) {
        return static_cast<std::uint8_t>(place) / 2U;
    }

#if HWY_TARGET == HWY_SCALAR
    explicit EightSums(const std::int16_t* sums) : sums_(sums) {}
    [[nodiscard]] Shorts at(Shorts places) const {
        return shorts(sums_[pattern_at(hn::GetLane(places))]);
    }

private:
    const std::int16_t* sums_;
#else
    HWY_INLINE explicit EightSums(const std::int16_t* sums) : sums_(hn::LoadDup128(ds, sums)) {}
    [[nodiscard]] HWY_INLINE Shorts at(Shorts places) const {
        return hn::TableLookupBytes(sums_, places);
    }

private:
    Shorts sums_;
#endif
};

HWY_INLINE void pack(const ShortLine* states, std::size_t units, std::uint32_t* bits) {
    constexpr std::size_t half = word_size / 2;
    ShortLine halves[2];
    for (std::size_t h = 0; h < 2; ++h) {
        Shorts words[short_parts];
        EBMLAB_UNROLL
        for (Shorts& word : words) {
            word = hn::Zero(ds);
        }
        for (std::size_t i = std::min(units, (h + 1) * half); i-- > h * half;) {
            EBMLAB_UNROLL
            for (std::size_t p = 0; p < short_parts; ++p) {
                words[p] = hn::Sub(hn::Add(words[p], words[p]), load(states[i], p));
            }
        }
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < short_parts; ++p) {
            store(words[p], halves[h], p);
        }
    }
    for (std::size_t c = 0; c < word_size; ++c) {
        bits[c] = std::uint32_t{static_cast<std::uint16_t>(halves[0].at[c])} |
                  std::uint32_t{static_cast<std::uint16_t>(halves[1].at[c])} << half;
    }
}

/// Calls `work` with each block of a tile and each part of a line.
template <class Work> HWY_INLINE void for_each_part(const Work& work) {
    EBMLAB_UNROLL
    for (std::size_t k = 0; k < tile_blocks * short_parts; ++k) {
        work(k / short_parts, k % short_parts);
    }
}

/// One word of spins in a tile of chains, with each vector running across chains.
class Turns {
public:
    HWY_INLINE Turns(const ShortLine* fields, std::size_t units, std::size_t blocks,
                     Generator* generators) {
        for (std::size_t b = 0; b < blocks; ++b) {
            transpose(fields + b * word_size, states_[b]);
            noise_[b].fill(generators[b], units);
        }
        for (std::size_t b = blocks; b < tile_blocks; ++b) {
            std::ranges::fill(states_[b], ShortLine{});
            noise_[b].fill_for_certainty();
        }
    }

    /// Draws a spin in the chains in which rounding settles it. False if that is not all.
    HWY_INLINE bool draw(std::size_t unit, const InnerSums& inner, const Judge& judge) {
        Shorts sums[tile_blocks][short_parts];
        for_each_part([&](std::size_t b, std::size_t p)
                          HWY_ATTR { sums[b][p] = load(states_[b][unit], p); });
        for (std::size_t g = 0; g * InnerSums::group_size < unit; ++g) {
            const EightSums table(inner.at[unit][g]);
            for_each_part([&](std::size_t b, std::size_t p) HWY_ATTR {
                sums[b][p] = hn::Add(sums[b][p], table.at(load(places_[g][b], p)));
            });
        }
        Shorts any = hn::Zero(ds);
        for_each_part([&](std::size_t b, std::size_t p) HWY_ATTR {
            const Verdict verdict = judge(sums[b][p], noise_[b].load(unit, p));
            store(hn::VecFromMask(ds, verdict.surely_on), states_[b][unit], p);
            store(hn::VecFromMask(ds, verdict.in_doubt), doubts_[b], p);
            any = hn::Or(any, hn::VecFromMask(ds, verdict.in_doubt));
        });
        return hn::AllFalse(ds, hn::MaskFromVec(any));
    }

    /// Draws it in the other chains.
    HWY_INLINE void settle(std::size_t unit, const RoundedWord& target, std::size_t own,
                           Generator* generators, std::uint32_t* bits) {
        // Two masks for all blocks, as each loop costs a branch that cannot be foreseen.
        static_assert(tile_blocks == 4);
        std::uint64_t low = bits_of(doubts_[0]) | std::uint64_t{bits_of(doubts_[1])} << word_size;
        std::uint64_t high = bits_of(doubts_[2]) | std::uint64_t{bits_of(doubts_[3])} << word_size;
        do {
            const auto is_high = static_cast<std::uint64_t>(low == 0);
            const auto chain = static_cast<std::size_t>(std::countr_zero(low)) +
                               is_high * static_cast<std::size_t>(std::countr_zero(high));
            high &= high - is_high;
            low &= low - 1;
            const std::size_t b = chain / word_size;
            const std::size_t c = chain % word_size;
            std::uint32_t& word = bits[own * tile_size + chain];
            word = (word >> unit << unit) | drawn_before(unit, b, c);
            const bool is_on = turns_on(true_field(target, unit, bits + chain),
                                        noise_[b].at(unit, c), generators[b]);
            states_[b][unit].at[c] = static_cast<std::int16_t>(-static_cast<int>(is_on));
        } while ((low | high) != 0);
    }

    /// Lets later spins feel one that is drawn in all chains.
    HWY_INLINE void publish(std::size_t unit) {
        ShortLine* places = places_[unit / InnerSums::group_size];
        const std::size_t member = unit % InnerSums::group_size;
        const Shorts shift = shorts(static_cast<std::int16_t>(EightSums::spacing << member));
        for_each_part([&](std::size_t b, std::size_t p) HWY_ATTR {
            const Shorts before = member == 0 ? shorts(EightSums::first) : load(places[b], p);
            store(hn::Add(before, hn::And(shift, load(states_[b][unit], p))), places[b], p);
        });
    }

    [[nodiscard]] const ShortLine* states(std::size_t block) const { return states_[block]; }

private:
    [[nodiscard]] std::uint32_t drawn_before(std::size_t unit, std::size_t block,
                                             std::size_t lane) const {
        std::uint32_t drawn = 0;
        for (std::size_t g = 0; g * InnerSums::group_size < unit; ++g) {
            drawn |= EightSums::pattern_at(places_[g][block].at[lane])
                     << (g * InnerSums::group_size);
        }
        return drawn;
    }

    /// A spin's field in each chain, and after its turn -1 for on or 0 for off.
    ShortLine states_[tile_blocks][word_size];
    /// Where EightSums has the pattern of each group's spins so far.
    ShortLine places_[InnerSums::groups][tile_blocks];
    ShortLine doubts_[tile_blocks];
    ShortNoise noise_[tile_blocks];
};

inline void draw_rounded_in_turn(const RoundedWord& target, const InnerSums& inner, std::size_t own,
                                 std::size_t units, std::size_t blocks, Generator* generators,
                                 std::uint32_t* bits) {
    ShortLine fields[tile_size];
    sum_rounded_fields(target, bits, blocks * word_size, fields);
    Turns turns(fields, units, blocks, generators);
    const Judge judge(*target.rounding);
    for (std::size_t i = 0; i < units; ++i) {
        if (!turns.draw(i, inner, judge)) {
            turns.settle(i, target, own, generators, bits);
        }
        turns.publish(i);
    }
    for (std::size_t b = 0; b < blocks; ++b) {
        pack(turns.states(b), units, bits + own * tile_size + b * word_size);
    }
}

} // namespace ebmlab::toolkit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
