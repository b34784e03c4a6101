#include "report/drawing/script.hpp"

#include "report/text.hpp"

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

namespace ebmlab::host::report {

double width_of(std::string_view text, double size) {
    const auto capitals = std::ranges::count_if(text, [](char c) { return c >= 'A' && c <= 'Z'; });
    return size *
           ((0.54 * static_cast<double>(length_of(text))) + (0.16 * static_cast<double>(capitals)));
}

Script::Script(double width, double height)
    : width_(std::ceil(width)), height_(std::ceil(height)) {}

std::string Script::text(std::string_view text, Lettering lettering) {
    constexpr std::array attributes{"", " font-weight='bold'",
                                    " stroke='white' stroke-width='3.5' paint-order='stroke'"};
    texts_.push_back(fmt::format(
        "<tspan{}>{}</tspan>", attributes.at(static_cast<std::size_t>(lettering)), escaped(text)));
    return fmt::format("'~{}~'", texts_.size() - 1);
}

std::string Script::data(std::string_view lines) {
    std::string name = fmt::format("$data{}", block_count_++);
    blocks_ += fmt::format("{} << END\n{}END\n", name, lines);
    return name;
}

std::string Script::at(double x, double y) const {
    return fmt::format("screen {:.5f}, screen {:.5f}", x / width_, 1.0 - (y / height_));
}

void Script::label(double x, double y, std::string_view words, std::string_view options,
                   Lettering lettering) {
    if (!words.empty()) {
        add("set label {} at {} {} front", text(words, lettering), at(x, y), options);
    }
}

void Script::plot(const Box& box, const std::vector<std::string>& elements) {
    add("set lmargin at screen {:.5f}; set rmargin at screen {:.5f}", box.left / width_,
        box.right() / width_);
    add("set tmargin at screen {:.5f}; set bmargin at screen {:.5f}", 1.0 - (box.top / height_),
        1.0 - (box.bottom() / height_));
    // A line far outside the frame draws the axes of an empty panel.
    add("plot [0:1] [0:1] {}",
        elements.empty() ? "-1" : fmt::format("{}", fmt::join(elements, ", ")));
    add("unset label; unset arrow; unset object; unset colorbox; unset grid; unset tics");
}

std::string Script::commands() const {
    return fmt::format("reset\nset terminal svg size {},{} font 'Arial,{}' noenhanced rounded "
                       "background rgb 'white'\n{}"
                       "unset key; unset colorbox; unset tics; set clip two\n"
                       "set multiplot\n{}unset multiplot\nunset output\n",
                       width_, height_, font_size, blocks_, commands_);
}

std::string Script::finish(std::string_view svg, std::string_view title) const {
    std::string drawn(svg);
    boost::replace_all(drawn, "font-family=\"Arial\"", "font-family=\"Arial,sans-serif\"");
    boost::replace_all(drawn, "<image ",
                       "<image image-rendering='optimizeSpeed' style='image-rendering:pixelated' ");
    boost::replace_first(drawn, "<title>Gnuplot</title>",
                         fmt::format("<title>~{}~</title>", texts_.size()));

    // gnuplot writes no tilde of its own, so the pieces alternate between markup and numbers.
    std::string result;
    std::size_t done = 0;
    for (std::size_t open = drawn.find('~'); open != std::string::npos;
         open = drawn.find('~', done)) {
        const std::size_t close = drawn.find('~', open + 1);
        if (close == std::string::npos) {
            break;
        }
        const std::size_t number = std::strtoul(&drawn[open + 1], nullptr, 10);
        result.append(drawn, done, open - done);
        result += number < texts_.size() ? texts_[number] : escaped(title);
        done = close + 1;
    }
    return result.append(drawn, done);
}

} // namespace ebmlab::host::report
