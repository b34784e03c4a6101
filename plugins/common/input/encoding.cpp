#include "common/input/encoding.hpp"

#include <ebmlab/error.hpp>

#include <algorithm>
#include <cstdint>
#include <fmt/format.h>
#include <iconv.h>
#include <memory>
#include <optional>

namespace ebmlab::input {
namespace {

bool is_control(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return code < '\t' || (code > '\r' && code < 0x1a);
}

/// Null unless the bytes start with a UTF-16 byte-order mark, or with ASCII in UTF-16.
const char* utf16_name(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return "UTF-16";
    }
    const auto ascii_at = [&](std::size_t offset) {
        return bytes.size() >= 4 && !is_control(bytes[offset]) && bytes[1 - offset] == 0 &&
               !is_control(bytes[2 + offset]) && bytes[3 - offset] == 0;
    };
    if (ascii_at(0)) {
        return "UTF-16LE";
    }
    return ascii_at(1) ? "UTF-16BE" : nullptr;
}

/// None when the bytes are not valid in that encoding.
std::optional<std::string> convert(std::string_view bytes, const char* encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        return std::nullopt;
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    std::string text;
    std::string block(std::size_t{1} << 16U, '\0');
    char* in = const_cast<char*>(bytes.data());
    for (std::size_t left = bytes.size(); left > 0;) {
        char* out = block.data();
        std::size_t room = block.size();
        if (iconv(converter.get(), &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG) {
            return std::nullopt;
        }
        text.append(block.data(), out);
    }
    return text;
}

bool is_ascii(std::string_view bytes) {
    unsigned char all = 0;
    for (const char byte : bytes) {
        all |= static_cast<unsigned char>(byte);
    }
    return all < 0x80;
}

} // namespace

bool looks_like_text(std::string_view bytes) {
    return utf16_name(bytes) != nullptr || std::ranges::none_of(bytes.substr(0, 1024), is_control);
}

std::string_view as_utf8(const std::string& file, std::string_view bytes, std::string& storage) {
    if (const char* encoding = utf16_name(bytes)) {
        auto text = convert(bytes, encoding);
        if (!text) {
            throw InputError(fmt::format(
                "{}: the UTF-16 text is damaged or cut off; save the file again, as UTF-8", file));
        }
        storage = std::move(*text);
        return storage;
    }
    while (bytes.starts_with("\xef\xbb\xbf")) {
        bytes.remove_prefix(3);
    }
    if (is_ascii(bytes)) {
        return bytes;
    }
    // Windows-1252 is what programs write when they say Latin-1, but it leaves five bytes out.
    for (const char* encoding : {"UTF-8", "WINDOWS-1252", "ISO-8859-1"}) {
        if (auto text = convert(bytes, encoding)) {
            storage = std::move(*text);
            return storage;
        }
    }
    throw InputError(fmt::format("{}: the text's encoding is unknown; save it as UTF-8", file));
}

} // namespace ebmlab::input
