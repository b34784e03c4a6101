#include "report/drawing/pens.hpp"

#include "report/text.hpp"

#include <array>
#include <set>

namespace ebmlab::host::report {
namespace {

/// Okabe and Ito's colours without their yellow, then four of Paul Tol's muted ones.
constexpr std::array<unsigned, 10> distinct_colors{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                                   0xE69F00, 0x56B4E9, 0x332288, 0x882255,
                                                   0x999933, 0x777777};
/// Viridis, without its palest end.
constexpr std::array<unsigned, 6> ramp_colors{0x440154, 0x433E85, 0x2D708E,
                                              0x1E9B8A, 0x52C569, 0xC2DF23};
constexpr unsigned black = 0x222222;
constexpr std::array shapes{7, 5, 9, 13, 11};

constexpr double line_height = 20.0;
constexpr double sample_width = 24.0;
constexpr double entry_padding = sample_width + 22.0;

unsigned ramp_color(double place) {
    const double stop = place * (ramp_colors.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(stop), ramp_colors.size() - 2);
    unsigned color = 0;
    for (const unsigned shift : {16U, 8U, 0U}) {
        const double channel = std::lerp((ramp_colors.at(below) >> shift) & 0xFFU,
                                         (ramp_colors.at(below + 1) >> shift) & 0xFFU,
                                         stop - static_cast<double>(below));
        color |= static_cast<unsigned>(std::lround(channel)) << shift;
    }
    return color;
}

std::vector<int> color_indices(const Panel& panel) {
    std::set<int> taken;
    for (const Series& series : panel.series) {
        taken.insert(series.color.value_or(-1));
    }
    std::vector<int> indices;
    int next = 0;
    for (const Series& series : panel.series) {
        while (taken.contains(next)) {
            ++next;
        }
        indices.push_back(series.color ? *series.color : next++);
    }
    return indices;
}

/// Labels that end in a digit, as `time = 10` does, are taken to be in order.
bool looks_ordered(const Figure& figure) {
    return std::ranges::all_of(figure.panels, [](const Panel& panel) {
        return std::ranges::all_of(panel.series, [](const Series& series) {
            return series.label.empty() || series.color.value_or(0) < 0 ||
                   std::isdigit(static_cast<unsigned char>(series.label.back())) != 0;
        });
    });
}

} // namespace

bool Pen::has_line() const {
    return style == Style::lines || style == Style::dashed || style == Style::lines_points;
}

bool Pen::has_points() const {
    return style != Style::lines && style != Style::dashed && style != Style::bars;
}

std::string Pen::color_options() const {
    return fmt::format("rgb '#{:06X}'", color);
}

std::string Pen::line_options() const {
    return fmt::format("lc {} lw {:.2f} dt {}", color_options(), 1.8 * weight,
                       style == Style::dashed ? "(6,6)" : "solid");
}

std::string Pen::point_options() const {
    if (style == Style::dots) {
        return fmt::format("lc rgb '#80{:06X}' pt 7 ps {:.2f}", color, 0.42 * weight);
    }
    if (style == Style::marks) {
        return fmt::format("lc {} pt 6 ps {:.2f}", color_options(), 1.6 * weight);
    }
    return fmt::format("lc {} pt {} ps {:.2f}", color_options(), shape,
                       (shape == 5 || shape == 13 ? 0.6 : 0.75) * weight);
}

std::vector<std::vector<Pen>> choose_pens(const Figure& figure) {
    std::vector<std::vector<int>> indices;
    std::set<int> used;
    for (const Panel& panel : figure.panels) {
        indices.push_back(color_indices(panel));
        std::ranges::copy_if(indices.back(), std::inserter(used, used.end()),
                             [](int index) { return index >= 0; });
    }
    const bool ramp = used.size() > (looks_ordered(figure) ? 5 : distinct_colors.size());
    const bool fits = used.empty() || std::cmp_less(*used.rbegin(), distinct_colors.size());

    std::vector<std::vector<Pen>> pens(figure.panels.size());
    for (std::size_t p = 0; p < pens.size(); ++p) {
        for (std::size_t s = 0; s < indices[p].size(); ++s) {
            const Series& series = figure.panels[p].series[s];
            Pen pen{.style = series.style,
                    .color = black,
                    .weight = std::fmin(std::fmax(series.weight, 0.05), 20.0)};
            const int index = indices[p][s];
            const auto rank = std::distance(used.begin(), used.lower_bound(index));
            if (index >= 0 && ramp) {
                pen.color =
                    ramp_color(static_cast<double>(rank) / static_cast<double>(used.size() - 1));
            } else if (index >= 0) {
                const auto slot = static_cast<std::size_t>(fits ? index : rank);
                pen.color = distinct_colors.at(slot);
                pen.shape = shapes.at(slot % shapes.size());
            }
            pens[p].push_back(pen);
        }
    }
    return pens;
}

Legend::Legend(const Panel& panel, const std::vector<Pen>& pens) {
    std::vector<Entry> all;
    for (std::size_t s = 0; s < pens.size(); ++s) {
        const Entry entry{shortened(panel.series[s].label, 60), pens[s]};
        if (!entry.label.empty() && std::ranges::find(all, entry) == all.end()) {
            all.push_back(entry);
        }
    }
    // Of a long ramp, evenly spaced entries are enough. Black ones stand outside the ramp.
    const std::size_t step = all.size() > 24 ? all.size() / 10 : 1;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i % step == 0 || i + 1 == all.size() || all[i].pen.color == black) {
            entries_.push_back(all[i]);
        }
    }
}

bool Legend::covers(const Legend& other) const {
    return std::ranges::all_of(other.entries_, [this](const Entry& entry) {
        return std::ranges::find(entries_, entry) != entries_.end();
    });
}

std::vector<std::vector<Legend::Entry>> Legend::wrap(double width) const {
    std::vector<std::vector<Entry>> lines;
    double used = width;
    for (const Entry& entry : entries_) {
        const double needed = entry_padding + width_of(entry.label);
        if (used + needed > width) {
            lines.emplace_back();
            used = 0.0;
        }
        lines.back().push_back(entry);
        used += needed;
    }
    return lines;
}

double Legend::height(double width) const {
    return line_height * static_cast<double>(wrap(width).size());
}

namespace {

/// Dashes are drawn one by one, as gnuplot's SVG drops the dash pattern of an arrow.
void draw_line_sample(Script& script, const Pen& pen, double x, double y) {
    const int pieces = pen.style == Style::dashed ? 5 : 1;
    const double length = sample_width / pieces;
    for (int piece = 0; piece < pieces; piece += 2) {
        script.add("set arrow from {} to {} nohead {} front", script.at(x + (piece * length), y),
                   script.at(x + ((piece + 1) * length), y), pen.line_options());
    }
}

} // namespace

void Legend::draw(Script& script, double left, double top, double width) const {
    double y = top + (line_height / 2);
    for (const std::vector<Entry>& line : wrap(width)) {
        double spare = width;
        for (const Entry& entry : line) {
            spare -= entry_padding + width_of(entry.label);
        }
        double x = left + (std::max(spare, 0.0) / 2) + 8.0;
        for (const auto& [label, pen] : line) {
            if (pen.has_line()) {
                draw_line_sample(script, pen, x, y);
            }
            if (pen.has_points()) {
                script.add("set label '' at {} point {} front",
                           script.at(x + (sample_width / 2), y), pen.point_options());
            }
            if (pen.style == Style::bars) {
                script.add("set object rect from {} to {} fc {} fs transparent solid 0.6 noborder "
                           "noclip front",
                           script.at(x + 6, y - 6), script.at(x + sample_width, y + 6),
                           pen.color_options());
            }
            script.label(x + sample_width + 6, y, label, "left");
            x += entry_padding + width_of(label);
        }
        y += line_height;
    }
}

} // namespace ebmlab::host::report
