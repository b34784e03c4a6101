#include "common/gaussian/flow.hpp"

#include <ebmlab/capabilities/gaussian.hpp>

#include <boost/math/quadrature/gauss.hpp>

namespace ebmlab::gaussian {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int newton_limit = 200;

/// (exp(-x) - 1 + x) / x^2, given exp(-x) - 1.
double exp_remainder(double x, double decay) {
    if (x < 1e-3) {
        return 0.5 - (x * ((1.0 / 6) - (x * ((1.0 / 24) - (x / 120)))));
    }
    return (decay + x) / x / x;
}

/// (y - log(1 + y)) / y^2.
double log_remainder(double y) {
    if (std::abs(y) < 1e-3) {
        return 0.5 - (y * ((1.0 / 3) - (y * (0.25 - (y / 5)))));
    }
    return (y - std::log1p(y)) / (y * y);
}

/// dk/dt = 1/k - a - lambda k = (1 - alpha k)(1 + beta k) / k, with alpha and beta at least 0.
///
/// On the clock ds = dk / (1 - alpha k), k relaxes exponentially and t(s) is a sum of positive
/// terms. Inverting t(s) neither overflows nor cancels, as the Lambert W form does at either end.
class AffineFlow {
public:
    AffineFlow(double a, double lambda) : sum_(std::sqrt((a * a) + (4.0 * lambda))) {
        const double larger = 0.5 * (sum_ + std::abs(a));
        const double smaller = larger > 0.0 ? lambda / larger : 0.0;
        alpha_ = a >= 0.0 ? larger : smaller;
        beta_ = a >= 0.0 ? smaller : larger;
    }

    [[nodiscard]] Tangent end() const {
        return {.value = 1.0 / alpha_, .slope = -1.0 / (alpha_ * sum_)};
    }

    [[nodiscard]] Tangent at(double start, double time) const {
        // t(s) is concave when k falls and convex when it rises, so that Newton's steps are
        // monotone: from zero in the first case, and after one step in the second.
        const bool rising = alpha_ * start < 1.0;
        double clock =
            rising ? 2.0 * time / (std::sqrt((start * start) + (2.0 * time)) + start) : 0;
        Point point = point_at(start, clock);
        for (int iteration = 0; iteration < newton_limit; ++iteration) {
            const double step = (time - point.time) * (1.0 + (beta_ * point.k)) / point.k;
            clock += step;
            point = point_at(start, clock);
            if (std::abs(step) <= 1e-10 * clock) {
                break;
            }
        }
        return {.value = point.k, .slope = slope(start, clock, point)};
    }

private:
    struct Point {
        double time;
        double k;
        /// exp(-alpha s), and its integral over s.
        double memory;
        double gain;
    };

    [[nodiscard]] Point point_at(double start, double clock) const {
        const double x = alpha_ * clock;
        const double decay = std::expm1(-x);
        const double memory = x < 1.0 ? 1.0 + decay : std::exp(-x);
        const double gain = x > 0.0 ? -decay / alpha_ : clock;
        const double drag = 1.0 + (beta_ * start);
        double time = clock * exp_remainder(x, decay) * clock;
        if (beta_ > 0.0) {
            const double moved = (1.0 - (alpha_ * start)) * gain / drag;
            time =
                ((alpha_ * time) + (beta_ * moved * moved * log_remainder(beta_ * moved))) / sum_;
        }
        return {.time = time + (gain * start / drag),
                .k = (start * memory) + gain,
                .memory = memory,
                .gain = gain};
    }

    /// dk/da = -v(k) times the integral of dx / v(x)^2 along the path, v being the speed.
    [[nodiscard]] double slope(double start, double clock, const Point& point) const {
        const double k = point.k;
        const double room = (1.0 - (alpha_ * start)) * point.memory;
        const double moved = (1.0 - (alpha_ * start)) * point.gain;
        const double first_drag = 1.0 + (beta_ * start);
        const double drag = 1.0 + (beta_ * k);
        if (sum_ * std::max(k, start) < 0.1) {
            // The partial fractions below cancel here, where the integrand is nearly a polynomial.
            const auto integrand = [&](double fraction) {
                const double x = start + (fraction * moved);
                return std::pow(x / ((1.0 - (alpha_ * x)) * (1.0 + (beta_ * x))), 2);
            };
            return -room * drag / k * moved *
                   boost::math::quadrature::gauss<double, 7>::integrate(integrand, 0.0, 1.0);
        }
        const double logs = (alpha_ * clock) + std::log1p(beta_ * moved / first_drag);
        return -drag / (k * sum_ * sum_) *
               (point.gain + (room * ((moved / (first_drag * drag)) - (2.0 * logs / sum_))));
    }

    /// alpha + beta.
    double sum_;
    double alpha_;
    double beta_;
};

/// The zero of a speed that falls with k.
Tangent fixed_point(const SpectralFunction& speed) {
    double low = 1e-150;
    double high = 1e150;
    if (speed(high).value > 0.0) {
        return {.value = infinity, .slope = -infinity};
    }
    for (int halving = 0; halving < 64; ++halving) {
        const double middle = std::sqrt(low * high);
        (speed(middle).value > 0.0 ? low : high) = middle;
    }
    return {.value = low, .slope = 1.0 / speed(low).slope};
}

/// Any speed with a fixed point p. On the clock u, with k = p + (start - p) exp(-u), the rate dt/du
/// is smooth and bounded, so a quadrature stands in for a stiff differential equation.
Tangent integrate(const SpectralFunction& speed, double start, double time) {
    const Tangent end = fixed_point(speed);
    if (!std::isfinite(end.value)) {
        throw Skipped("the penalties leave a mode of the flow without a fixed point");
    }
    const auto k_at = [&](double u) {
        return (start * std::exp(-u)) - (end.value * std::expm1(-u));
    };
    const auto rate = [&](double u) {
        const double k = k_at(u);
        const bool arrived = std::abs(k - end.value) < 1e-8 * end.value;
        return arrived ? -end.slope : (end.value - k) / speed(k).value;
    };
    using Rule = boost::math::quadrature::gauss<double, 7>;
    double u = 0.0;
    double elapsed = 0.0;
    double sensitivity = 0.0;
    // Panels grow from a small first one, since the rate changes fastest when `start` is near zero.
    for (double width = 1e-9; u < 60.0; width = std::min(1.5 * width, 0.25)) {
        const bool last = elapsed + Rule::integrate(rate, u, u + width) >= time;
        for (int iteration = 0; last && iteration < 8; ++iteration) {
            width += (time - elapsed - Rule::integrate(rate, u, u + width)) / rate(u + width);
        }
        const auto recent = [&](double x) {
            return std::pow(rate(x), 2) * std::exp(x - u - width);
        };
        sensitivity = (sensitivity * std::exp(-width)) + Rule::integrate(recent, u, u + width);
        elapsed += Rule::integrate(rate, u, u + width);
        u += width;
        if (last) {
            return {.value = k_at(u), .slope = -sensitivity / rate(u)};
        }
    }
    return end;
}

} // namespace

Flow::Flow(const Objective& objective, PrecisionModel::Convention convention) {
    for (const auto& penalty : objective.penalties()) {
        const auto force = [penalty, &spectral = penalty->as<SpectralPenalty>(),
                            convention](double k) {
            const Tangent on_couplings = spectral.force(convention.offset + (convention.sign * k));
            return Tangent{.value = convention.sign * on_couplings.value,
                           .slope = convention.sign * convention.sign * on_couplings.slope};
        };
        if (penalty->find<AffineForce>() != nullptr) {
            constant_ += force(0.0).value;
            stiffness_ += force(0.0).slope;
        } else {
            curved_.emplace_back(force);
        }
    }
}

Flow Flow::l2(double lambda) {
    Flow flow;
    flow.stiffness_ = lambda;
    return flow;
}

Flow Flow::spectral_l1(double lambda) {
    Flow flow;
    flow.constant_ = lambda;
    return flow;
}

SpectralFunction Flow::speed(double c) const {
    return [this, c](double k) {
        Tangent total{.value = (1.0 / k) - c - constant_ - (stiffness_ * k),
                      .slope = (-1.0 / (k * k)) - stiffness_};
        for (const SpectralFunction& penalty : curved_) {
            const Tangent force = penalty(k);
            total.value -= force.value;
            total.slope -= force.slope;
        }
        return total;
    };
}

Tangent Flow::end(double c) const {
    return curved_.empty() ? AffineFlow(c + constant_, stiffness_).end() : fixed_point(speed(c));
}

Tangent Flow::at(double c, double start, double time) const {
    if (time == 0.0) {
        return {.value = start, .slope = 0.0};
    }
    if (time == infinity) {
        return end(c);
    }
    return curved_.empty() ? AffineFlow(c + constant_, stiffness_).at(start, time)
                           : integrate(speed(c), start, time);
}

Modes Flow::modes(const Objective& objective, const arma::vec& starts, double time) const {
    const Spectrum& spectrum = objective.moments().spectrum();
    const std::size_t n = spectrum.values.n_elem;
    const bool shared_start = starts.n_elem == 1;
    Modes result{.basis = spectrum.basis, .values = arma::vec(n)};
    if (!shared_start || !objective.eigenvalue_map()) {
        for (std::size_t mode = 0; mode < n; ++mode) {
            const double c = std::max(spectrum.values[mode], 0.0);
            result.values[mode] = at(c, starts[shared_start ? 0 : mode], time).value;
        }
        return result;
    }
    const arma::vec& raw = objective.samples().moments()->spectrum().values;
    result.slopes.set_size(n);
    for (std::size_t mode = 0; mode < n; ++mode) {
        const Tangent corrected = objective.eigenvalue_map()(raw[mode]);
        const Tangent k = at(std::max(corrected.value, 0.0), starts[0], time);
        result.values[mode] = k.value;
        result.slopes[mode] = k.slope * corrected.slope;
    }
    return result;
}

} // namespace ebmlab::gaussian
