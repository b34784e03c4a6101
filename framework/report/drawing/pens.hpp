#pragma once

#include "report/drawing/script.hpp"

#include <ebmlab/figure.hpp>

namespace ebmlab::host::report {

/// How one series is drawn.
struct Pen {
    Style style = Style::lines;
    /// 0xRRGGBB.
    unsigned color = 0;
    double weight = 1.0;
    /// gnuplot's point type. Shapes follow colours, so that points differ in grey print too.
    int shape = 7;

    [[nodiscard]] bool has_line() const;
    [[nodiscard]] bool has_points() const;
    /// gnuplot's options.
    [[nodiscard]] std::string color_options() const;
    [[nodiscard]] std::string line_options() const;
    [[nodiscard]] std::string point_options() const;

    bool operator==(const Pen&) const = default;
};

/// A pen for each series of each panel. Colours are safe for colour-blind readers: a few series get
/// distinct ones, and many get a ramp in the order of their indices.
std::vector<std::vector<Pen>> choose_pens(const Figure& figure);

/// The labelled series of a panel, in lines that wrap.
class Legend {
public:
    Legend() = default;
    Legend(const Panel& panel, const std::vector<Pen>& pens);

    /// Whether this legend explains all that `other` does.
    [[nodiscard]] bool covers(const Legend& other) const;
    [[nodiscard]] double height(double width) const;
    void draw(Script& script, double left, double top, double width) const;

private:
    struct Entry {
        std::string label;
        Pen pen;
        bool operator==(const Entry&) const = default;
    };

    [[nodiscard]] std::vector<std::vector<Entry>> wrap(double width) const;

    std::vector<Entry> entries_;
};

} // namespace ebmlab::host::report
