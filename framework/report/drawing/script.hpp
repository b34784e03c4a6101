#pragma once

#include <fmt/format.h>
#include <string>
#include <vector>

namespace ebmlab::host::report {

inline constexpr double font_size = 13.0;

/// An estimate, in pixels.
double width_of(std::string_view text, double size = font_size);

/// In pixels from the top left corner of the figure.
struct Box {
    double left = 0.0;
    double top = 0.0;
    double width = 0.0;
    double height = 0.0;

    [[nodiscard]] double right() const { return left + width; }
    [[nodiscard]] double bottom() const { return top + height; }
};

/// A halo keeps a text legible over lines.
enum class Lettering : std::uint8_t { plain, bold, halo };

/// The gnuplot commands for one figure.
///
/// A gnuplot script can run programs, so no text from outside ever enters one. The script holds a
/// numbered stand-in for each text, and finish() puts the text itself into the finished SVG.
class Script {
public:
    Script(double width, double height);

    template <class... T> void add(fmt::format_string<T...> format, T&&... arguments) {
        fmt::format_to(std::back_inserter(commands_), format, std::forward<T>(arguments)...);
        commands_ += '\n';
    }
    /// The quoted stand-in.
    std::string text(std::string_view text, Lettering lettering = Lettering::plain);
    /// Adds a block of numbers, and returns its name.
    std::string data(std::string_view lines);
    /// A position for `at`, `from` and `to`.
    [[nodiscard]] std::string at(double x, double y) const;
    /// Writes `words` with the next plot. `options` are gnuplot's.
    void label(double x, double y, std::string_view words, std::string_view options,
               Lettering lettering = Lettering::plain);
    /// Draws gnuplot's plot elements in `box`, along with what was set since the last plot.
    void plot(const Box& box, const std::vector<std::string>& elements);

    [[nodiscard]] std::string commands() const;
    /// Turns gnuplot's output for commands() into the figure's file.
    [[nodiscard]] std::string finish(std::string_view svg, std::string_view title) const;

private:
    double width_;
    double height_;
    std::string blocks_;
    std::size_t block_count_ = 0;
    std::string commands_;
    /// As SVG.
    std::vector<std::string> texts_;
};

} // namespace ebmlab::host::report
