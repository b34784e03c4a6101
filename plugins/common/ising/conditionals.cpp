#include "common/ising/conditionals.hpp"

#include <numbers>
#include <span>
#include <type_traits>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/ising/conditionals.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ebmlab::ising::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Coefficients come highest power first.
template <class Tag, std::size_t size>
HWY_INLINE hn::Vec<Tag> polynomial(Tag tag, hn::Vec<Tag> x, const float (&coefficients)[size]) {
    auto sum = hn::Set(tag, coefficients[0]);
#pragma GCC unroll 16
    for (std::size_t k = 1; k < size; ++k) {
        sum = hn::MulAdd(sum, x, hn::Set(tag, coefficients[k]));
    }
    return sum;
}

// In float32, Chebyshev interpolants for these narrow ranges take half the time of Highway's
// general functions. Both are off by less than 1e-7 of their value, before rounding.

/// exp(-x), for x from 0 to 50.
template <class Tag> HWY_INLINE hn::Vec<Tag> decay(Tag tag, hn::Vec<Tag> x) {
    if constexpr (std::is_same_v<hn::TFromD<Tag>, double>) {
        return hn::Exp(tag, hn::Neg(x));
    } else {
        constexpr float two_to_the[] = {0.000154614447F,
                                        0.00134004282F,
                                        0.00961805668F,
                                        0.0555032723F,
                                        0.240226509F,
                                        0.693147207F,
                                        1.0F};
        const hn::RebindToSigned<Tag> whole;
        const auto power = hn::Mul(x, hn::Set(tag, -std::numbers::log2e_v<float>));
        const auto octaves = hn::NearestInt(power);
        const auto rest = polynomial(tag, hn::Sub(power, hn::ConvertTo(tag, octaves)), two_to_the);
        return hn::BitCast(tag, hn::Add(hn::BitCast(whole, rest), hn::ShiftLeft<23>(octaves)));
    }
}

/// log(1 + x), for x from 0 to 1.
template <class Tag> HWY_INLINE hn::Vec<Tag> log_one_plus(Tag tag, hn::Vec<Tag> x) {
    if constexpr (std::is_same_v<hn::TFromD<Tag>, double>) {
        return hn::Log1p(tag, x);
    } else {
        constexpr float over_x[] = {0.00512610212F, -0.0290740646F, 0.0775160866F,
                                    -0.136022476F,  0.190768807F,   -0.24835399F,
                                    0.333181217F,   -0.49999445F,   0.999999966F};
        return hn::Mul(x, polynomial(tag, x, over_x));
    }
}

/// Returns weight * -log P(s | H), and replaces the field H by its derivative.
template <class Tag>
HWY_INLINE hn::Vec<Tag> surprise(Tag tag, hn::Vec<Tag> twice_spin, hn::Vec<Tag> weight,
                                 hn::Vec<Tag>& field) {
    using T = hn::TFromD<Tag>;
    const auto one = hn::Set(tag, T{1});
    const auto zero = hn::Zero(tag);
    // Highway's Exp does not saturate, and e^-50 times a weight is still a normal float.
    const auto largest_margin = hn::Set(tag, T{50});
    const auto margin = hn::Mul(twice_spin, field);
    const auto odds = decay(tag, hn::Min(hn::Abs(margin), largest_margin));
    const auto flipped =
        hn::Div(hn::IfThenElse(hn::Lt(margin, zero), one, odds), hn::Add(one, odds));
    field = hn::Neg(hn::Mul(hn::Mul(weight, twice_spin), flipped));
    return hn::Mul(weight, hn::Sub(log_one_plus(tag, odds), hn::Min(margin, zero)));
}

template <class T>
ConditionalSums sums(const T* spins, const T* weights, T bias, T* fields, std::size_t count) {
    const hn::CappedTag<T, conditional_padding> tag;
    const auto zero = hn::Zero(tag);
    auto loss = zero;
    auto total = zero;
    for (std::size_t row = 0; row < count; row += hn::Lanes(tag)) {
        const auto twice_spin = hn::CopySign(hn::Set(tag, T{2}), hn::LoadU(tag, spins + row));
        auto residual = hn::Add(hn::LoadU(tag, fields + row), hn::Set(tag, bias));
        loss = hn::Add(loss, surprise(tag, twice_spin, hn::LoadU(tag, weights + row), residual));
        hn::StoreU(residual, tag, fields + row);
        total = hn::Add(total, residual);
    }
    return {.loss = hn::GetLane(hn::SumOfLanes(tag, loss)),
            .residual = hn::GetLane(hn::SumOfLanes(tag, total))};
}

ConditionalSums single_sums(const float* spins, const float* weights, float bias, float* fields,
                            std::size_t count) {
    return sums(spins, weights, bias, fields, count);
}

ConditionalSums double_sums(const double* spins, const double* weights, double bias, double* fields,
                            std::size_t count) {
    return sums(spins, weights, bias, fields, count);
}

double listed_sums(const ListedRows& rows, const UsualRow& usual, float* residuals) {
    const hn::CappedTag<float, conditional_padding> tag;
    const std::size_t width = usual.width;
    const std::size_t stride = usual.stride;
    std::vector<float> spins(usual.spins, usual.spins + stride);
    std::vector<float> fields(stride);
    const auto add_fields_to = [&](float* sums) HWY_ATTR {
        for (std::size_t i = 0; i < width; i += hn::Lanes(tag)) {
            hn::StoreU(hn::Add(hn::LoadU(tag, sums + i), hn::LoadU(tag, &fields[i])), tag,
                       sums + i);
        }
    };
    double total = 0.0;
    for (std::size_t row = 0, first = 0; row < rows.count; first = rows.ends[row++]) {
        const std::span list(rows.listed + first, rows.listed + rows.ends[row]);
        for (const std::size_t j : list) {
            spins[j] = -usual.spins[j];
        }
        for (std::size_t i = 0; i < width; i += hn::Lanes(tag)) {
            auto field = hn::LoadU(tag, usual.fields + i);
            for (const std::size_t j : list) {
                field = hn::Add(field, hn::LoadU(tag, usual.changes + (j * stride) + i));
            }
            hn::StoreU(field, tag, &fields[i]);
        }
        auto loss = hn::Zero(tag);
        for (std::size_t i = 0; i < width; i += hn::Lanes(tag)) {
            const auto spin = hn::LoadU(tag, &spins[i]);
            // The spins of the padding are zero, and so weigh nothing.
            const auto weight = hn::Mul(hn::Abs(spin), hn::Set(tag, rows.weights[row]));
            auto field = hn::LoadU(tag, &fields[i]);
            loss = hn::Add(loss, surprise(tag, hn::Add(spin, spin), weight, field));
            hn::StoreU(field, tag, &fields[i]);
        }
        total += hn::GetLane(hn::SumOfLanes(tag, loss));
        add_fields_to(residuals + (width * stride));
        for (const std::size_t j : list) {
            add_fields_to(residuals + (j * stride));
            spins[j] = usual.spins[j];
        }
    }
    return total;
}

} // namespace
} // namespace ebmlab::ising::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ebmlab::ising {

HWY_EXPORT(single_sums);
HWY_EXPORT(double_sums);
HWY_EXPORT(listed_sums);

double listed_loss(const ListedRows& rows, const UsualRow& usual, float* residuals) {
    return HWY_DYNAMIC_DISPATCH(listed_sums)(rows, usual, residuals);
}

ConditionalSums conditional_loss(const float* spins, const float* weights, float bias,
                                 float* fields, std::size_t count) {
    return HWY_DYNAMIC_DISPATCH(single_sums)(spins, weights, bias, fields, count);
}

ConditionalSums conditional_loss(const double* spins, const double* weights, double bias,
                                 double* fields, std::size_t count) {
    return HWY_DYNAMIC_DISPATCH(double_sums)(spins, weights, bias, fields, count);
}

} // namespace ebmlab::ising
#endif
