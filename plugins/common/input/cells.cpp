#include "common/input/cells.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

namespace ebmlab::input {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> lower_case_words) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::any_of(lower_case_words, [&](std::string_view word) {
        return std::ranges::equal(cell, word, {}, lower);
    });
}

bool consume(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

std::size_t count_digits(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

/// Moves the digits before the decimal mark to `plain`, without the marks between thousands.
void take_whole_part(std::string_view& cell, char decimal, std::string& plain) {
    const std::size_t leading = count_digits(cell);
    const bool may_be_grouped = leading >= 1 && leading <= 3 && cell[0] != '0';
    plain += cell.substr(0, leading);
    cell.remove_prefix(leading);
    if (!may_be_grouped || cell.starts_with(decimal)) {
        return;
    }
    const std::array<std::string_view, 6> marks{
        decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    const auto* mark =
        std::ranges::find_if(marks, [&](std::string_view each) { return cell.starts_with(each); });
    while (mark != marks.end() && cell.starts_with(*mark) &&
           count_digits(cell.substr(mark->size())) == 3) {
        plain += cell.substr(mark->size(), 3);
        cell.remove_prefix(mark->size() + 3);
    }
}

} // namespace

std::optional<double> parse_number(std::string_view cell, char decimal) {
    if (double value = 0.0;
        !cell.empty() && scan_number(cell.data(), cell.data() + cell.size(), decimal, value) ==
                             cell.data() + cell.size()) {
        return value;
    }
    const bool negative = consume(cell, "-") || consume(cell, "\u2212");
    if (!negative) {
        consume(cell, "+");
    }
    if (cell.empty() || cell[0] == '-' || cell.back() == ',') {
        return std::nullopt;
    }
    std::string plain;
    take_whole_part(cell, decimal, plain);
    const bool has_fraction = cell.starts_with(decimal);
    for (const char c : cell) {
        if (c == decimal) {
            plain += '.';
        } else if (c == '.') {
            return std::nullopt;
        } else {
            // Fortran's exponent needs a decimal mark, or labels such as 1D3 would be numbers.
            plain += has_fraction && (c == 'D' || c == 'd') ? 'e' : c;
        }
    }
    double value = 0.0;
    const char* end = plain.data() + plain.size();
    const auto [stop, error] = std::from_chars(plain.data(), end, value);
    if (error == std::errc::invalid_argument || stop != end) {
        return std::nullopt;
    }
    if (error == std::errc::result_out_of_range) {
        value = std::strtod(plain.c_str(), nullptr);
    }
    return negative ? -value : value;
}

bool is_number(std::string_view cell) {
    return parse_number(cell, '.') || parse_number(cell, ',');
}

bool is_amount(std::string_view cell) {
    std::string bare(cell);
    for (const std::string_view sign : {"%", "$", "€", "£", "¥"}) {
        if (const std::size_t at = bare.find(sign); at != std::string::npos) {
            bare.erase(at, sign.size());
            std::erase(bare, ' ');
            return is_number(bare);
        }
    }
    return false;
}

bool is_missing(std::string_view cell) {
    return is_one_of(cell,
                     {"", "na", "nan", "n/a", "#n/a", "<na>", "?", ".", "null", "none", "\\n"});
}

std::optional<bool> parse_flag(std::string_view cell) {
    if (is_one_of(cell, {"true", "t", "yes", "y"})) {
        return true;
    }
    return is_one_of(cell, {"false", "f", "no", "n"}) ? std::optional(false) : std::nullopt;
}

bool is_index_heading(std::string_view name) {
    return is_one_of(name, {"", "#", "id", "index", "rownames", "row.names", "unnamed: 0",
                            "unnamed: 0.1", "...1", "date", "datetime", "timestamp"});
}

bool is_summary_label(std::string_view label) {
    return is_one_of(label, {"total", "totals", "grand total", "sum", "mean", "average"});
}

} // namespace ebmlab::input
