// Lines as vectors, and lines of noise. Highway includes this once for each instruction set.
#if defined(EBMLAB_SAMPLING_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EBMLAB_SAMPLING_LINES_INL
#undef EBMLAB_SAMPLING_LINES_INL
#else
#define EBMLAB_SAMPLING_LINES_INL
#endif

#include "sampling/kernels.hpp"

#include <bit>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>
#include <numbers>

#define EBMLAB_UNROLL _Pragma("GCC unroll 8")

HWY_BEFORE_NAMESPACE();
namespace ebmlab::toolkit::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Words = hn::Vec<hn::ScalableTag<std::uint32_t>>;
constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<std::uint32_t> du;
constexpr hn::ScalableTag<std::int32_t> di;
constexpr std::size_t lanes = hn::MaxLanes(df);
/// Vectors in a line.
constexpr std::size_t parts = word_size / lanes;

/// Tables hold the summed weights of each pattern of a group of sources.
constexpr std::size_t group_size = 4;
constexpr std::size_t groups = word_size / group_size;
constexpr std::size_t patterns = 1U << group_size;

HWY_INLINE Floats load(const Line& line, std::size_t part) {
    return hn::Load(df, line.at + part * lanes);
}

HWY_INLINE void store(Floats value, Line& line, std::size_t part) {
    hn::Store(value, df, line.at + part * lanes);
}

HWY_INLINE Floats all(float value) {
    return hn::Set(df, value);
}

/// The bit of a word that each lane of a line stands for.
struct alignas(64) LaneBits {
    std::uint32_t at[word_size];
};
constexpr LaneBits lane_bits = [] {
    LaneBits bits{};
    for (std::size_t i = 0; i < word_size; ++i) {
        bits.at[i] = 1U << i;
    }
    return bits;
}();

HWY_INLINE Floats where_set(Words word, Words bit, Floats value) {
    return hn::IfThenElseZero(hn::RebindMask(df, hn::TestBit(word, bit)), value);
}

/// A line in registers.
struct Sum {
    Floats part[parts];

    HWY_INLINE explicit Sum(const Line& line) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            part[p] = load(line, p);
        }
    }
    HWY_INLINE explicit Sum(float value) {
        EBMLAB_UNROLL
        for (Floats& each : part) {
            each = all(value);
        }
    }
    HWY_INLINE void add(const Line& line) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            part[p] = hn::Add(part[p], load(line, p));
        }
    }
    HWY_INLINE void add(const Sum& other, float factor) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            part[p] = hn::MulAdd(other.part[p], all(factor), part[p]);
        }
    }
    [[nodiscard]] HWY_INLINE float total() const {
        Floats sum = part[0];
        EBMLAB_UNROLL
        for (std::size_t p = 1; p < parts; ++p) {
            sum = hn::Add(sum, part[p]);
        }
        return hn::GetLane(hn::SumOfLanes(df, sum));
    }
    HWY_INLINE void write(Line& line) const {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            store(part[p], line, p);
        }
    }
};

/// The summed weights of a chain's units that are on. There is a line for each word.
HWY_INLINE float sum_active(const Line* weights, const std::uint32_t* bits, std::size_t words) {
    Sum sum(0.0F);
    for (std::size_t w = 0; w < words; ++w) {
        const Words word = hn::Set(du, bits[w * tile_size]);
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            const Words bit = hn::Load(du, lane_bits.at + p * lanes);
            sum.part[p] = hn::Add(sum.part[p], where_set(word, bit, load(weights[w], p)));
        }
    }
    return sum.total();
}

/// Asks for a line long before its use. Large weights fit no near cache.
template <class Row> HWY_INLINE void prefetch(const Row& line) {
    constexpr std::size_t cache_line = 64;
    constexpr int second_level = 2;
    EBMLAB_UNROLL
    for (std::size_t k = 0; k < word_size; k += cache_line / sizeof line.at[0]) {
        __builtin_prefetch(line.at + k, 0, second_level);
    }
}

/// Where each chain of a tile finds its rows in a table of partial sums. A byte for each group,
/// worked out in vectors, leaves the processor one scaled address for each row.
template <class Row> class RowFinder {
public:
    HWY_INLINE RowFinder(const Row (&table)[groups][patterns], const std::uint32_t* bits,
                         std::size_t chains)
        : table_(reinterpret_cast<const std::byte*>(table)) {
        constexpr int shift = std::countr_zero(sizeof(Row) / scale);
        const Words nibbles = hn::Set(du, 0x0F0F0F0FU);
        for (std::size_t c = 0; c < chains; c += lanes) {
            const Words word = hn::LoadU(du, bits + c);
            hn::Store(hn::ShiftLeft<shift>(hn::And(word, nibbles)), du, places_[0] + c);
            hn::Store(hn::ShiftLeft<shift>(hn::And(hn::ShiftRight<4>(word), nibbles)), du,
                      places_[1] + c);
        }
    }

    [[nodiscard]] HWY_INLINE const Row& row(std::size_t chain, std::size_t group) const {
        static_assert(std::endian::native == std::endian::little);
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(&places_[group % 2][chain]);
        const std::byte* first = table_ + group * patterns * sizeof(Row);
        return *reinterpret_cast<const Row*>(first + scale * bytes[group / 2]);
    }

private:
    static constexpr std::size_t scale = 8;

    const std::byte* table_;
    alignas(64) std::uint32_t places_[2][tile_size];
};

/// Fills lines with raw bits from xoshiro128+ (Blackman and Vigna), whose high bits are the best.
HWY_INLINE void random_bits(Generator& generator, std::size_t count, Line* lines) {
    auto& state = generator.state;
    for (std::size_t p = 0; p < parts; ++p) {
        Words a = hn::Load(du, state[0] + p * lanes);
        Words b = hn::Load(du, state[1] + p * lanes);
        Words c = hn::Load(du, state[2] + p * lanes);
        Words d = hn::Load(du, state[3] + p * lanes);
        EBMLAB_UNROLL
        for (std::size_t i = 0; i < count; ++i) {
            store(hn::BitCast(df, hn::Add(a, d)), lines[i], p);
            const Words shifted = hn::ShiftLeft<9>(b);
            c = hn::Xor(c, a);
            d = hn::Xor(d, b);
            b = hn::Xor(b, c);
            a = hn::Xor(a, d);
            c = hn::Xor(c, shifted);
            d = hn::RotateRight<21>(d);
        }
        hn::Store(a, du, state[0] + p * lanes);
        hn::Store(b, du, state[1] + p * lanes);
        hn::Store(c, du, state[2] + p * lanes);
        hn::Store(d, du, state[3] + p * lanes);
    }
}

/// The low 31 bits as a uniform number in (0, top].
HWY_INLINE Floats uniform(Floats bits, float top) {
    const Floats whole = hn::ConvertTo(df, hn::BitCast(di, hn::Abs(bits)));
    return hn::MulAdd(whole, all(top * 0x1p-31F), all(top * 0x1p-32F));
}

/// Up to 32 lines of logistic noise, +-log((1 - u) / u).
/// A unit whose log-odds exceed it turns on with exactly the heat-bath probability, so no
/// exponential lies between one unit's update and the next.
inline void logistic_noise(Generator& generator, std::size_t count, Line* noise) {
    Line powers[word_size];
    random_bits(generator, count, noise);
    for (std::size_t i = 0; i < count; ++i) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            const Floats bits = load(noise[i], p);
            const Floats u = uniform(bits, 0.5F);
            const Floats rest = hn::Sub(all(1.0F), u);
            // Scale u by the power of two that brings it within a factor 1.5 of 1 - u. The log of
            // their ratio is then 2 atanh(s) with |s| <= 0.2, and the series is good to 4e-9.
            const auto gap = hn::Sub(hn::BitCast(di, rest), hn::BitCast(di, u));
            const auto power = hn::And(hn::Add(gap, hn::Set(di, 1 << 22)), hn::Set(di, -(1 << 23)));
            const Floats scaled = hn::BitCast(df, hn::Add(hn::BitCast(di, u), power));
            const Floats sign = hn::And(bits, hn::SignBit(df));
            const Floats s = hn::Div(hn::Xor(hn::Sub(rest, scaled), sign), hn::Add(rest, scaled));
            store(s, noise[i], p);
            store(hn::Xor(hn::ConvertTo(df, power), sign), powers[i], p);
        }
    }
    // A loop of its own, because the processor overlaps short chains of operations better.
    for (std::size_t i = 0; i < count; ++i) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            const Floats s = load(noise[i], p);
            const Floats square = hn::Mul(s, s);
            Floats series = hn::MulAdd(square, all(2.0F / 9), all(2.0F / 7));
            series = hn::MulAdd(series, square, all(2.0F / 5));
            series = hn::MulAdd(series, square, all(2.0F / 3));
            series = hn::MulAdd(series, square, all(2.0F));
            const Floats octaves =
                hn::Mul(load(powers[i], p), all(std::numbers::ln2_v<float> * 0x1p-23F));
            store(hn::MulAdd(series, s, octaves), noise[i], p);
        }
    }
}

/// A block of standard normal numbers, by the Box-Muller transform.
inline void normal_noise(Generator& generator, Line* noise) {
    random_bits(generator, word_size, noise);
    for (std::size_t i = 0; i < word_size; i += 2) {
        for (std::size_t p = 0; p < parts; ++p) {
            const Floats log = hn::Log(df, uniform(load(noise[i], p), 1.0F));
            const Floats radius = hn::Sqrt(hn::Abs(hn::Add(log, log)));
            const Floats angle = uniform(load(noise[i + 1], p), 2 * std::numbers::pi_v<float>);
            store(hn::Mul(radius, hn::Cos(df, angle)), noise[i], p);
            store(hn::Mul(radius, hn::Sin(df, angle)), noise[i + 1], p);
        }
    }
}

} // namespace ebmlab::toolkit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
