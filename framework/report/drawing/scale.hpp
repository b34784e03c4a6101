#pragma once

#include <ebmlab/figure.hpp>

namespace ebmlab::host::report {

struct Tick {
    /// From 0 to 1 along the axis.
    double place;
    /// Empty for a minor tick.
    std::string label;
};

/// The range of what an axis has to show.
class Extent {
public:
    explicit Extent(bool log) : log_(log) {}

    /// Passes over what the axis cannot show.
    void add(double value);
    void add(const arma::vec& values);

private:
    friend class Scale;

    bool log_;
    double low_ = arma::datum::inf;
    double high_ = -arma::datum::inf;
};

/// Maps values to places from 0 to 1, so that gnuplot meets no empty or invalid range.
class Scale {
public:
    /// `padding` is the share of the range that is added at each end that the axis leaves free.
    Scale(const Axis& axis, const Extent& extent, double padding);

    /// NaN for a value that has no place.
    [[nodiscard]] double place(double value) const;
    /// Like place(), but a value that is infinitely far off gets a place just beyond the axis.
    [[nodiscard]] double reach(double value) const;
    /// Like reach(), but always on the axis unless the value is NaN.
    [[nodiscard]] double clamped(double value) const;
    /// About `count` labelled ticks, or at most `count` categories: the first among them, or with
    /// `from_end` the last.
    [[nodiscard]] std::vector<Tick> ticks(double count, bool from_end = false) const;

private:
    [[nodiscard]] std::vector<Tick> linear_ticks(double count) const;
    [[nodiscard]] std::vector<Tick> log_ticks(double count) const;

    bool log_;
    std::vector<std::string> categories_;
    /// Decimal logarithms on a log axis.
    double low_;
    double high_;
};

} // namespace ebmlab::host::report
