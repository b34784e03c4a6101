#pragma once

#include "report/drawing/pens.hpp"
#include "report/drawing/raster.hpp"

namespace ebmlab::host::report {

/// One panel laid out in a cell of a given width: its title, its axes and what lies between them.
class Frame {
public:
    /// `height` is that of a plain plot area. Maps, images and lists of categories set their own.
    Frame(const Panel& panel, std::vector<Pen> pens, double width, double height);

    [[nodiscard]] double height() const { return area_.bottom() + below_; }
    /// `left` and `top` are the corner of the cell.
    void draw(Script& script, double left, double top) const;

private:
    void fit_raster_axes();
    [[nodiscard]] std::pair<Scale, Scale> make_scales() const;
    void lay_out(double width, double height);
    void draw_axes(Script& script, const Box& box) const;

    const Panel& panel_;
    std::vector<Pen> pens_;
    Axis x_;
    Axis y_;
    std::optional<Raster> raster_;
    /// The raster's outer edges: x of its first and last column, y of its first and last row.
    std::array<double, 4> edges_{};
    std::vector<Tick> x_ticks_;
    std::vector<Tick> y_ticks_;
    bool upright_ticks_ = false;
    double tick_font_ = font_size;
    /// The plot area within the cell, and the room that its axes take to the left and below.
    Box area_;
    double beside_ = 0.0;
    double below_ = 0.0;
    double width_;
};

} // namespace ebmlab::host::report
