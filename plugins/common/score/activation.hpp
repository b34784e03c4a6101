#pragma once

#include <armadillo>
#include <cstdint>

namespace ebmlab::score {

enum class Activation : std::uint8_t { softplus, tanh };

/// The first three derivatives of an activation g at one point.
struct Slopes {
    double first;
    double second;
    double third;
};

/// Both activations' derivatives are polynomials in one logistic function, the gate, so a unit
/// costs one exponential: 1 / (1 + exp(-z)) for softplus, and the same of 2z for tanh.
arma::mat gates(Activation activation, const arma::mat& inputs);
/// g itself.
arma::mat outputs(Activation activation, const arma::mat& inputs);

template <Activation activation> Slopes slopes_at(double gate) {
    const double bump = gate * (1.0 - gate);
    if constexpr (activation == Activation::softplus) {
        return {.first = gate, .second = bump, .third = bump * (1.0 - (2.0 * gate))};
    } else {
        return {.first = 4.0 * bump,
                .second = 8.0 * bump * (1.0 - (2.0 * gate)),
                .third = 16.0 * bump * (1.0 - (6.0 * bump))};
    }
}

/// Calls `loop` with a function from a gate to its Slopes, so that the loop holds no branch.
template <class Loop> void with_slopes(Activation activation, const Loop& loop) {
    if (activation == Activation::softplus) {
        loop([](double gate) { return slopes_at<Activation::softplus>(gate); });
    } else {
        loop([](double gate) { return slopes_at<Activation::tanh>(gate); });
    }
}

} // namespace ebmlab::score
