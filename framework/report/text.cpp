#include "report/text.hpp"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace ebmlab::host::report {
namespace {

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

/// The offset of the character after the first `count`.
std::size_t offset_of(std::string_view text, std::size_t count) {
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (starts_character(text[offset]) && count-- == 0) {
            return offset;
        }
    }
    return text.size();
}

} // namespace

std::string printable(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string result;
    for (const auto* next = text.begin(); next != text.end();) {
        const auto* const start = next;
        const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
        const bool control = (code < 0x20 && code != '\n' && code != '\t') ||
                             (code >= 0x7F && code < 0xA0) || code == 0xFFFE || code == 0xFFFF;
        if (code == utf::illegal || code == utf::incomplete) {
            next = start + 1;
            result += "\uFFFD";
        } else if (control) {
            result += "\uFFFD";
        } else {
            result.append(start, next);
        }
    }
    return result;
}

std::string escaped(std::string_view text) {
    std::string result;
    for (const char byte : printable(text)) {
        switch (byte) {
        case '&':
            result += "&amp;";
            break;
        case '<':
            result += "&lt;";
            break;
        case '>':
            result += "&gt;";
            break;
        case '"':
            result += "&quot;";
            break;
        default:
            result += byte;
        }
    }
    return result;
}

std::size_t length_of(std::string_view text) {
    return std::ranges::count_if(text, starts_character);
}

std::string shortened(std::string_view text, std::size_t limit) {
    const std::size_t length = length_of(text);
    if (length <= limit) {
        return std::string(text);
    }
    const std::size_t tail = (limit - 1) / 2;
    return fmt::format("{}…{}", text.substr(0, offset_of(text, limit - 1 - tail)),
                       text.substr(offset_of(text, length - tail)));
}

std::string spaced(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
}

std::string listed(const std::vector<std::string>& words) {
    if (words.size() < 2) {
        return words.empty() ? "" : words.front();
    }
    return fmt::format("{} and {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::string counted(double count, std::string_view noun) {
    return fmt::format("{} {}{}", number_text(count), noun, count == 1.0 ? "" : "s");
}

std::string sentence(std::string text) {
    text.erase(text.find_last_not_of(" \n") + 1);
    if (!text.empty() && std::string_view(".!?").find(text.back()) == std::string_view::npos) {
        text += '.';
    }
    return text;
}

std::string number_text(double number) {
    if (std::isinf(number)) {
        return number > 0.0 ? "∞" : "-∞";
    }
    if (std::abs(number) >= 1e3 && std::abs(number) < 1e9) {
        return fmt::format("{:.0f}", number);
    }
    return fmt::format("{:.4g}", number + 0.0);
}

std::string cell_text(const Cell& cell) {
    return cell.is_number() ? number_text(cell.number()) : std::string(cell.text());
}

std::string estimate_text(double value, double error) {
    if (std::isnan(value)) {
        return "";
    }
    // An error at the level of rounding says nothing.
    if (!std::isfinite(error) || !(error > 1e-9 * std::abs(value))) {
        return std::abs(value) < 1e3 ? fmt::format("{:.5g}", value + 0.0) : number_text(value);
    }
    const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(error))));
    if (decimals > 9 || std::max(std::abs(value), error) >= 1e9) {
        return fmt::format("{} ± {:.2g}", number_text(value), error);
    }
    return fmt::format("{:.{}f} ± {:.{}f}", value, decimals, error, decimals);
}

} // namespace ebmlab::host::report
