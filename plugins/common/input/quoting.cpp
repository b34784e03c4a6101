#include "common/input/quoting.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace ebmlab::input {

std::string shown(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 40);
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) {
        --length;
    }
    std::string start(text.substr(0, length));
    std::ranges::replace_if(start, [](unsigned char code) { return code < ' '; }, ' ');
    return fmt::format("\"{}{}\"", start, length < text.size() ? "..." : "");
}

std::string some_of(const std::vector<std::string>& names) {
    constexpr std::size_t most = 8;
    std::string list;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
        list += (i == 0 ? "" : ", ") + shown(names[i]);
    }
    return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

} // namespace ebmlab::input
