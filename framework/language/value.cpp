#include "language/value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fmt/core.h>
#include <limits>

namespace ebmlab::host {

std::string Position::str() const {
    if (!origin) {
        return "pipeline";
    }
    return origin->is_file ? fmt::format("{}:{}:{}", origin->name, line, column) : origin->name;
}

Value Value::of_text(std::string text, Position position) {
    return {.type = Type::scalar,
            .position = std::move(position),
            .text = std::move(text),
            .quoted = true};
}

Value Value::of_number(double number, Position position) {
    const std::string infinity = number > 0 ? ".inf" : "-.inf";
    return {.type = Type::scalar,
            .position = std::move(position),
            .text = std::isinf(number) ? infinity : fmt::format("{}", number)};
}

Value Value::of_flag(bool flag) {
    return {.type = Type::scalar, .text = flag ? "true" : "false"};
}

Value Value::of_list(std::vector<Value> items) {
    return {.type = Type::list, .items = std::move(items)};
}

Value Value::of_map(Position position) {
    return {.type = Type::map, .position = std::move(position)};
}

std::optional<double> Value::number() const {
    if (!is_scalar() || quoted) {
        return std::nullopt;
    }
    std::string_view digits = text;
    const double sign = digits.starts_with('-') ? -1.0 : 1.0;
    if (digits.starts_with('+') || digits.starts_with('-')) {
        digits.remove_prefix(1);
    }
    if (digits == ".inf" || digits == ".Inf" || digits == ".INF") {
        return sign * std::numeric_limits<double>::infinity();
    }
    double value = 0.0;
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || stop != digits.end() || digits.starts_with('-') ||
        !std::isfinite(value)) {
        return std::nullopt;
    }
    return sign * value;
}

std::optional<bool> Value::flag() const {
    if (!is_scalar() || quoted) {
        return std::nullopt;
    }
    if (text == "true" || text == "True" || text == "TRUE") {
        return true;
    }
    if (text == "false" || text == "False" || text == "FALSE") {
        return false;
    }
    return std::nullopt;
}

const Value* Value::find(std::string_view key) const {
    const auto entry = std::ranges::find(entries, key, &Entry::key);
    return entry == entries.end() ? nullptr : &entry->value;
}

Value* Value::find(std::string_view key) {
    const auto entry = std::ranges::find(entries, key, &Entry::key);
    return entry == entries.end() ? nullptr : &entry->value;
}

Value& Value::set(const std::string& key, Value value) {
    if (Value* existing = find(key)) {
        return *existing = std::move(value);
    }
    Position key_position = value.position;
    entries.push_back({.key = key, .position = std::move(key_position), .value = std::move(value)});
    return entries.back().value;
}

void Value::erase(std::string_view key) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.key == key; });
}

} // namespace ebmlab::host
