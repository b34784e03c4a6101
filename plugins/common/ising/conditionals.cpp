#include "common/ising/conditionals.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/ising/conditionals.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ebmlab::ising::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
ConditionalSums sums(const T* spins, const T* weights, T bias, T* fields, std::size_t count) {
    const hn::CappedTag<T, conditional_padding> tag;
    const auto one = hn::Set(tag, T{1});
    const auto zero = hn::Zero(tag);
    // Highway's Exp does not saturate, and e^-50 times a weight is still a normal float.
    const auto largest_margin = hn::Set(tag, T{50});
    auto loss = zero;
    auto total = zero;
    for (std::size_t row = 0; row < count; row += hn::Lanes(tag)) {
        const auto twice_spin = hn::CopySign(hn::Set(tag, T{2}), hn::LoadU(tag, spins + row));
        const auto weight = hn::LoadU(tag, weights + row);
        const auto margin =
            hn::Mul(twice_spin, hn::Add(hn::LoadU(tag, fields + row), hn::Set(tag, bias)));
        const auto odds = hn::Exp(tag, hn::Neg(hn::Min(hn::Abs(margin), largest_margin)));
        const auto surprise = hn::Sub(hn::Log1p(tag, odds), hn::Min(margin, zero));
        const auto flipped =
            hn::Div(hn::IfThenElse(hn::Lt(margin, zero), one, odds), hn::Add(one, odds));
        const auto residual = hn::Neg(hn::Mul(hn::Mul(weight, twice_spin), flipped));
        hn::StoreU(residual, tag, fields + row);
        loss = hn::MulAdd(weight, surprise, loss);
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

} // namespace
} // namespace ebmlab::ising::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ebmlab::ising {

HWY_EXPORT(single_sums);
HWY_EXPORT(double_sums);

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
