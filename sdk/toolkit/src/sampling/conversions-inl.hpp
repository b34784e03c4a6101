// Between matrices of doubles and the kernels' lines and bits. Highway includes this once for each
// instruction set.
#if defined(EBMLAB_SAMPLING_CONVERSIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EBMLAB_SAMPLING_CONVERSIONS_INL
#undef EBMLAB_SAMPLING_CONVERSIONS_INL
#else
#define EBMLAB_SAMPLING_CONVERSIONS_INL
#endif

#include "sampling/lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ebmlab::toolkit::HWY_NAMESPACE {

constexpr hn::ScalableTag<double> dd;
constexpr hn::Rebind<float, hn::ScalableTag<double>> narrowed;
constexpr std::size_t double_lanes = hn::MaxLanes(dd);

inline void narrow(const double* values, std::size_t stride, std::size_t count, double scale,
                   Line* lines, std::size_t spacing) {
    for (std::size_t j = 0; j < count; ++j) {
        EBMLAB_UNROLL
        for (std::size_t k = 0; k < word_size; k += double_lanes) {
            const auto scaled = hn::Mul(hn::LoadU(dd, values + j * stride + k), hn::Set(dd, scale));
            hn::Store(hn::DemoteTo(narrowed, scaled), narrowed, lines[j * spacing].at + k);
        }
    }
}

inline void widen(const Line* lines, std::size_t spacing, std::size_t count, double scale,
                  double shift, double* values) {
    const std::size_t whole = count / word_size;
    for (std::size_t j = 0; j < whole; ++j, values += word_size) {
        EBMLAB_UNROLL
        for (std::size_t k = 0; k < word_size; k += double_lanes) {
            const auto wide = hn::PromoteTo(dd, hn::Load(narrowed, lines[j * spacing].at + k));
            hn::StoreU(hn::MulAdd(wide, hn::Set(dd, scale), hn::Set(dd, shift)), dd, values + k);
        }
    }
    for (std::size_t k = 0; k < count % word_size; ++k) {
        values[k] = scale * lines[whole * spacing].at[k] + shift;
    }
}

inline void pack_signs(const double* values, std::size_t words, std::size_t stride,
                       std::uint32_t* bits) {
    for (std::size_t w = 0; w < words; ++w, values += word_size) {
        std::uint32_t word = 0;
        EBMLAB_UNROLL
        for (std::size_t k = 0; k < word_size; k += double_lanes) {
            std::uint8_t mask[8] = {};
            hn::StoreMaskBits(dd, hn::Gt(hn::LoadU(dd, values + k), hn::Zero(dd)), mask);
            word |= std::uint32_t{mask[0]} << k;
        }
        bits[w * stride] = word;
    }
}

inline void unpack_spins(const std::uint32_t* bits, std::size_t unit, std::size_t chains,
                         double* spins) {
    const hn::Rebind<std::uint32_t, hn::ScalableTag<double>> words;
    const auto bit = hn::Set(words, lane_bits.at[unit]);
    std::size_t c = 0;
    for (; c + double_lanes <= chains; c += double_lanes) {
        const auto is_on = hn::RebindMask(narrowed, hn::TestBit(hn::LoadU(words, bits + c), bit));
        const auto spin = hn::IfThenElse(is_on, hn::Set(narrowed, 1.0F), hn::Set(narrowed, -1.0F));
        hn::StoreU(hn::PromoteTo(dd, spin), dd, spins + c);
    }
    for (; c < chains; ++c) {
        spins[c] = (bits[c] & lane_bits.at[unit]) != 0 ? 1.0 : -1.0;
    }
}

#if HWY_TARGET == HWY_SCALAR
inline void transpose_square(Line* lines) {
    for (std::size_t i = 0; i < word_size; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            std::swap(lines[j].at[i], lines[i].at[j]);
        }
    }
}
#else
/// Four lines' four entries from `first` on, transposed.
class Corner {
public:
    HWY_INLINE Corner(const Line* lines, std::size_t first) {
        const auto a = hn::Load(four, lines[0].at + first);
        const auto b = hn::Load(four, lines[1].at + first);
        const auto c = hn::Load(four, lines[2].at + first);
        const auto d = hn::Load(four, lines[3].at + first);
        const auto low_ac = hn::InterleaveLower(four, a, c);
        const auto low_bd = hn::InterleaveLower(four, b, d);
        const auto high_ac = hn::InterleaveUpper(four, a, c);
        const auto high_bd = hn::InterleaveUpper(four, b, d);
        rows_[0] = hn::InterleaveLower(four, low_ac, low_bd);
        rows_[1] = hn::InterleaveUpper(four, low_ac, low_bd);
        rows_[2] = hn::InterleaveLower(four, high_ac, high_bd);
        rows_[3] = hn::InterleaveUpper(four, high_ac, high_bd);
    }

    HWY_INLINE void write(Line* lines, std::size_t first) const {
        EBMLAB_UNROLL
        for (std::size_t k = 0; k < 4; ++k) {
            hn::Store(rows_[k], four, lines[k].at + first);
        }
    }

private:
    static constexpr hn::Full128<float> four{};

    hn::Vec<hn::Full128<float>> rows_[4];
};

inline void transpose_square(Line* lines) {
    for (std::size_t i = 0; i < word_size; i += 4) {
        for (std::size_t j = 0; j <= i; j += 4) {
            const Corner below(lines + i, j);
            const Corner above(lines + j, i);
            below.write(lines + j, i);
            above.write(lines + i, j);
        }
    }
}
#endif

} // namespace ebmlab::toolkit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
