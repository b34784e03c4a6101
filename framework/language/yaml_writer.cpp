// yaml-cpp's emitter drops the quotes of "007" and "true", which changes their meaning.
#include "language/value.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/ranges.h>

namespace ebmlab::host {
namespace {

constexpr std::size_t line_width = 100;

bool is_plain(std::string_view text) {
    const auto is_safe = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_./+-").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    return !text.empty() && text != "-" && text != "null" && text != "Null" && text != "NULL" &&
           std::ranges::all_of(text, is_safe);
}

std::string quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') {
            quoted += letter == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<int>(letter));
            continue;
        }
        if (letter == '"' || letter == '\\') {
            quoted += '\\';
        }
        quoted += letter;
    }
    return quoted + '"';
}

std::string key_text(const std::string& key) {
    return is_plain(key) ? key : quote(key);
}

std::string scalar_text(const Value& value) {
    const Value bare{.type = Value::Type::scalar, .text = value.text};
    const bool changes_type = value.quoted && (bare.number() || bare.flag());
    return is_plain(value.text) && !changes_type ? value.text : quote(value.text);
}

void write_block(const Value& value, std::size_t indent, std::string& out);

/// Continues a line that holds a key or a dash.
void write_child(const Value& value, std::size_t indent, std::size_t used, std::string& out) {
    const std::string line = to_inline_yaml(value);
    const bool is_flat =
        std::ranges::all_of(value.items, &Value::is_scalar) && value.entries.empty();
    if (is_flat || indent + used + line.size() < line_width) {
        out += fmt::format(" {}\n", line);
    } else {
        out += '\n';
        write_block(value, indent + 2, out);
    }
}

void write_block(const Value& value, std::size_t indent, std::string& out) {
    for (const Value::Entry& entry : value.entries) {
        out += fmt::format("{:{}}{}:", "", indent, key_text(entry.key));
        write_child(entry.value, indent, entry.key.size() + 1, out);
    }
    for (const Value& item : value.items) {
        out += fmt::format("{:{}}-", "", indent);
        write_child(item, indent, 1, out);
    }
}

} // namespace

std::string to_inline_yaml(const Value& value) {
    if (value.is_null()) {
        return "null";
    }
    if (value.is_scalar()) {
        return scalar_text(value);
    }
    std::vector<std::string> parts;
    parts.reserve(value.items.size() + value.entries.size());
    for (const Value& item : value.items) {
        parts.push_back(to_inline_yaml(item));
    }
    for (const Value::Entry& entry : value.entries) {
        parts.push_back(key_text(entry.key) + ": " + to_inline_yaml(entry.value));
    }
    return value.is_list() ? fmt::format("[{}]", fmt::join(parts, ", "))
                           : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string to_yaml(const Value& value) {
    if (value.items.empty() && value.entries.empty()) {
        return to_inline_yaml(value) + '\n';
    }
    std::string out;
    write_block(value, 0, out);
    return out;
}

} // namespace ebmlab::host
