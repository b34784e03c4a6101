#pragma once

#include <ebmlab/objective.hpp>

#include <cmath>

// The solution of dj/dt = 1 - x j from j = 0, which every linear score-matching flow is made of.
namespace ebmlab::score {

/// Below this x t, a series replaces the differences that cancel.
inline constexpr double series_limit = 1e-4;

/// j_t(x) = (1 - exp(-x t)) / x, which is t at x = 0.
inline double relaxation(double x, double time) {
    return x > 0.0 ? -std::expm1(-x * time) / x : time;
}

/// The derivative of j_t by x, at a finite time.
inline double relaxation_slope(double x, double time) {
    const double y = x * time;
    if (y < series_limit) {
        return -time * time * (0.5 - (y / 3.0) + (y * y / 8.0));
    }
    return ((time * std::exp(-y)) - relaxation(x, time)) / x;
}

/// (j_t(ridge) - j_t(ridge + x)) / x. The time may be infinite when the ridge is positive.
inline double relaxation_deficit(double x, double ridge, double time) {
    const double a = ridge * time;
    const double b = (ridge + x) * time;
    if (b < series_limit) {
        return time * time * (0.5 - ((a + b) / 6.0) + (((a * a) + (a * b) + (b * b)) / 24.0));
    }
    const double transient = std::isinf(time) ? 0.0 : std::exp(-a) * relaxation(x, time);
    return (relaxation(ridge, time) - transient) / (ridge + x);
}

} // namespace ebmlab::score
