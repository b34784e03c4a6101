#include "report/drawing/scale.hpp"

#include "report/text.hpp"

#include <array>
#include <fmt/format.h>

namespace ebmlab::host::report {
namespace {

double coordinate(double value, bool log) {
    const double result = log ? std::log10(value) : value;
    // The bound keeps differences finite.
    return std::abs(result) < 1e300 ? result : arma::datum::nan;
}

std::string power_of_ten(int exponent) {
    constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = exponent < 0 ? "10⁻" : "10";
    for (const char digit : std::to_string(std::abs(exponent))) {
        text += digits.at(digit - '0');
    }
    return text;
}

} // namespace

void Extent::add(double value) {
    low_ = std::fmin(low_, coordinate(value, log_));
    high_ = std::fmax(high_, coordinate(value, log_));
}

void Extent::add(const arma::vec& values) {
    for (const double value : values) {
        add(value);
    }
}

Scale::Scale(const Axis& axis, const Extent& extent, double padding)
    : log_(axis.log), categories_(axis.categories), low_(extent.low_), high_(extent.high_) {
    if (!categories_.empty()) {
        low_ = -0.5;
        high_ = static_cast<double>(categories_.size()) - 0.5;
        log_ = false;
        return;
    }
    const double min = coordinate(axis.min.value_or(arma::datum::nan), log_);
    const double max = coordinate(axis.max.value_or(arma::datum::nan), log_);
    if (low_ > high_) {
        low_ = 0.0;
        high_ = 1.0;
    }
    low_ = std::isnan(min) ? std::fmin(low_, max) : min;
    high_ = std::isnan(max) ? std::fmax(high_, min) : max;
    const double size = std::max(std::abs(low_), std::abs(high_));
    if (high_ - low_ <= std::max(1e-9 * size, 1e-290)) {
        const double half = log_ || size < 1e-280 ? 0.5 : 0.1 * size;
        high_ = low_ + half;
        low_ -= half;
    }
    const double margin = padding * (high_ - low_);
    low_ -= std::isnan(min) ? margin : 0.0;
    high_ += std::isnan(max) ? margin : 0.0;
}

double Scale::place(double value) const {
    return std::clamp((coordinate(value, log_) - low_) / (high_ - low_), -1e3, 1e3);
}

double Scale::reach(double value) const {
    if (std::isinf(value) || (log_ && value <= 0.0)) {
        return value > 0.0 ? 1.1 : -0.1;
    }
    return place(value);
}

double Scale::clamped(double value) const {
    return std::clamp(reach(value), 0.0, 1.0);
}

std::vector<Tick> Scale::ticks(double count, bool from_end) const {
    std::vector<Tick> ticks;
    if (categories_.empty()) {
        ticks = log_ && high_ - low_ > 0.7 ? log_ticks(count) : linear_ticks(count);
    } else {
        const auto step = static_cast<std::size_t>(
            std::ceil(static_cast<double>(categories_.size()) / std::max(count, 1.0)));
        const std::size_t first = from_end ? (categories_.size() - 1) % step : 0;
        for (std::size_t i = first; i < categories_.size(); i += step) {
            ticks.push_back({place(static_cast<double>(i)), shortened(categories_[i], 30)});
        }
    }
    std::erase_if(ticks, [](const Tick& tick) { return !(std::abs(tick.place - 0.5) < 0.5001); });
    return ticks;
}

std::vector<Tick> Scale::linear_ticks(double count) const {
    const double low = log_ ? std::pow(10.0, low_) : low_;
    const double high = log_ ? std::pow(10.0, high_) : high_;
    const double rough = (high - low) / count;
    if (!std::isnormal(rough)) {
        return {};
    }
    const double decade = std::pow(10.0, std::floor(std::log10(rough)));
    const double ratio = rough / decade;
    const double step = decade * (ratio < 1.5 ? 1 : ratio < 3.2 ? 2 : ratio < 7.1 ? 5 : 10);
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    const double size = std::max(std::abs(low), std::abs(high));
    std::vector<Tick> ticks;
    for (std::int64_t k = std::llround(low / step); k <= std::llround(high / step); ++k) {
        const double value = static_cast<double>(k) * step;
        ticks.push_back({place(value), size < 1e-3 || size >= 1e6
                                           ? fmt::format("{:.10g}", value)
                                           : fmt::format("{:.{}f}", value, decimals)});
    }
    return ticks;
}

std::vector<Tick> Scale::log_ticks(double count) const {
    const double decades = high_ - low_;
    const int step = static_cast<int>(std::ceil(decades / (count + 2.0)));
    const bool plain = low_ > -3.5 && high_ < 4.5;
    const bool dense = decades < 2.2 && (plain || decades < 1.2);
    std::vector<Tick> ticks;
    for (int exponent = static_cast<int>(std::floor(low_)); exponent <= high_; ++exponent) {
        for (int digit = 1; digit < (decades < 9.0 ? 10 : 2); ++digit) {
            const double value = digit * std::pow(10.0, exponent);
            std::string label;
            if (digit == 1 ? exponent % step == 0 : dense && (digit == 2 || digit == 5)) {
                const std::string factor = digit == 1 ? "" : fmt::format("{}·", digit);
                label = plain ? fmt::format("{:g}", value) : factor + power_of_ten(exponent);
            }
            ticks.push_back({place(value), label});
        }
    }
    return ticks;
}

} // namespace ebmlab::host::report
