#pragma once

#include <charconv>
#include <optional>
#include <string_view>

// What the text of one cell means.
namespace ebmlab::input {

/// The forms that std::from_chars does not take: see parse_number().
std::optional<double> parse_unusual_number(std::string_view cell, char decimal);

/// Also takes `+1`, `1.0D-3`, a typographic minus and grouped thousands. `decimal` is `.` or `,`.
/// `nan` and `inf` count as numbers.
inline std::optional<double> parse_number(std::string_view cell, char decimal) {
    if (cell.size() == 1 && cell[0] >= '0' && cell[0] <= '9') {
        return cell[0] - '0';
    }
    if (decimal == '.') {
        double value = 0.0;
        const char* end = cell.data() + cell.size();
        const auto [stop, error] = std::from_chars(cell.data(), end, value);
        if (error == std::errc{} && stop == end) {
            return value;
        }
    }
    return parse_unusual_number(cell, decimal);
}

/// A number with either decimal mark.
bool is_number(std::string_view cell);
/// Empty, `NA`, `?`, `null` and the like.
bool is_missing(std::string_view cell);
/// True and false, yes and no, or their initials.
std::optional<bool> parse_flag(std::string_view cell);
/// A heading under which even numbers are labels of rows: nothing, `id`, `Unnamed: 0` and so on.
bool is_index_heading(std::string_view name);
/// A row label such as `Total` or `Mean`.
bool is_summary_label(std::string_view label);

} // namespace ebmlab::input
