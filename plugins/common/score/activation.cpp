#include "common/score/activation.hpp"

// Highway compiles this file once per instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/score/activation.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/contrib/algo/transform-inl.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ebmlab::score::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Highway's Exp does not saturate, and beyond this its result is lost in rounding anyway.
constexpr double largest_exponent = 100.0;

struct Logistic {
    double gain;

    template <class D, class V> V operator()(D d, V z) const {
        const V bound = hn::Set(d, largest_exponent);
        const V exponent = hn::Clamp(hn::Mul(z, hn::Set(d, -gain)), hn::Neg(bound), bound);
        const V one = hn::Set(d, 1.0);
        return hn::Div(one, hn::Add(one, hn::Exp(d, exponent)));
    }
};

struct Softplus {
    template <class D, class V> V operator()(D d, V z) const {
        const V exponent = hn::Neg(hn::Min(hn::Abs(z), hn::Set(d, largest_exponent)));
        return hn::Add(hn::Max(z, hn::Zero(d)), hn::Log1p(d, hn::Exp(d, exponent)));
    }
};

void apply_logistic(double* values, std::size_t count, double gain) {
    hn::Transform(hn::ScalableTag<double>(), values, count, Logistic{gain});
}

void apply_softplus(double* values, std::size_t count) {
    hn::Transform(hn::ScalableTag<double>(), values, count, Softplus{});
}

} // namespace ebmlab::score::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ebmlab::score {

HWY_EXPORT(apply_logistic);
HWY_EXPORT(apply_softplus);

arma::mat gates(Activation activation, const arma::mat& inputs) {
    arma::mat values = inputs;
    const double gain = activation == Activation::tanh ? 2.0 : 1.0;
    HWY_DYNAMIC_DISPATCH(apply_logistic)(values.memptr(), values.n_elem, gain);
    return values;
}

arma::mat outputs(Activation activation, const arma::mat& inputs) {
    if (activation == Activation::tanh) {
        return (2.0 * gates(activation, inputs)) - 1.0;
    }
    arma::mat values = inputs;
    HWY_DYNAMIC_DISPATCH(apply_softplus)(values.memptr(), values.n_elem);
    return values;
}

} // namespace ebmlab::score
#endif
