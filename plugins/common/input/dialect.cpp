#include "common/input/dialect.hpp"

#include "common/input/cells.hpp"
#include "common/input/quoting.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace ebmlab::input {
namespace {

Opening split_opening(std::string_view text, char separator, std::size_t skipped_lines) {
    constexpr std::size_t most_records = 200;
    constexpr std::size_t fewest_records = 12;
    constexpr std::size_t enough_bytes = 100'000;
    Opening opening{.separator = separator, .records = {}};
    Records records(text, separator);
    records.skip_lines(skipped_lines);
    for (Record record; opening.records.size() < most_records && records.next(record);) {
        opening.records.push_back(record);
        if (records.offset() > enough_bytes && opening.records.size() >= fewest_records) {
            break;
        }
    }
    std::map<std::size_t, std::size_t> votes;
    for (const Record& record : opening.records) {
        votes[record.fields.size()] += record.fields.size() > 1 ? 1 : 0;
    }
    // A tie goes to the earlier row, so that the later one is reported as ragged.
    std::size_t most = 0;
    for (const Record& record : opening.body()) {
        if (opening.width == 0 || votes[record.fields.size()] > most) {
            opening.width = record.fields.size();
            most = votes[opening.width];
        }
    }
    return opening;
}

/// The bytes that read as values: in the run that ends each row, since labels lead, and in all.
std::pair<std::size_t, std::size_t> value_bytes(const Opening& opening) {
    std::size_t trailing = 0;
    std::size_t total = 0;
    for (const Record& record : opening.body()) {
        std::size_t run = 0;
        for (const Field& field : record.fields) {
            const bool value =
                is_number(field.text) || is_missing(field.text) || parse_flag(field.text);
            run = value ? run + field.text.size() : 0;
            total += value ? field.text.size() : 0;
        }
        trailing += run;
    }
    return {trailing, total};
}

template <class Test> bool most_rows(const Opening& opening, Test test) {
    return 4 * static_cast<std::size_t>(std::ranges::count_if(opening.body(), test)) >
           3 * opening.body().size();
}

bool splits_rows(const Opening& opening) {
    const auto split = std::ranges::count_if(
        opening.body(), [](const Record& record) { return record.fields.size() > 1; });
    return split > 0 && 2 * static_cast<std::size_t>(split) >= opening.body().size();
}

/// Rows such as `0110`, as opposed to one column of whole numbers.
bool is_digit_string(const Record& record) {
    const std::string_view text = record.fields[0].text;
    constexpr std::size_t longest_integer = 15;
    const char* digits = text.size() > longest_integer ? "0123456789" : "01";
    return text.size() > 1 && text.find_first_not_of(digits) == std::string_view::npos;
}

} // namespace

std::span<const Record> Opening::body() const {
    return std::span(records).subspan(records.size() < 2 ? 0 : (records.size() + 1) / 3);
}

Opening read_opening(std::string_view text, const ReadOptions& options) {
    if (options.separator) {
        return split_opening(text, *options.separator, options.skipped_lines);
    }
    std::optional<Opening> best;
    for (const char separator : {'\t', ';', '|', ',', blanks}) {
        // Between regular tabs, a space is part of a label such as `patient 12`.
        if (separator == blanks && best && best->separator == '\t' &&
            most_rows(*best, [&](const Record& row) { return row.fields.size() == best->width; }) &&
            (value_bytes(*best).second > 0 || best->width <= 3)) {
            break;
        }
        Opening opening = split_opening(text, separator, options.skipped_lines);
        if (splits_rows(opening) && (!best || value_bytes(opening) > value_bytes(*best))) {
            best = std::move(opening);
        }
    }
    if (best) {
        return std::move(*best);
    }
    Opening column = split_opening(text, ',', options.skipped_lines);
    return most_rows(column, is_digit_string)
               ? split_opening(text, no_separator, options.skipped_lines)
               : column;
}

char find_decimal_mark(const std::string& file, std::string_view text, char separator, Records rows,
                       Context& context) {
    if (text.find(separator == ',' ? '"' : ',', rows.offset()) == std::string_view::npos) {
        return '.';
    }
    std::string doubt;
    for (Record record; rows.next(record);) {
        for (std::size_t column = 0; column < record.fields.size(); ++column) {
            const std::string_view cell = record.fields[column].text;
            if (cell.find_first_of(".,") == std::string_view::npos) {
                continue;
            }
            const bool point = parse_number(cell, '.').has_value();
            const bool comma = parse_number(cell, ',').has_value();
            if (point != comma) {
                return point ? '.' : ',';
            }
            if (point && doubt.empty() && cell.find(',') != std::string_view::npos) {
                doubt = fmt::format("{}:{}:{}: the comma in {} could be a decimal mark or stand "
                                    "between thousands",
                                    file, record.line, column + 1, shown(cell));
            }
        }
    }
    if (doubt.empty()) {
        return '.';
    }
    if (separator != ';') {
        throw InputError(doubt + "; name the decimal mark with data.decimal=comma or "
                                 "data.decimal=point");
    }
    context.notice(doubt + "; it was read as a decimal mark, as is usual with semicolons "
                           "(data.decimal=point reads thousands).");
    return ',';
}

} // namespace ebmlab::input
