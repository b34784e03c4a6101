#pragma once

#include "common/input/records.hpp"

#include <ebmlab/reader.hpp>

#include <span>

namespace ebmlab::input {

/// The first records of a text table, from which its layout is judged.
struct Opening {
    char separator = ',';
    std::vector<Record> records;
    /// The usual number of fields in a row.
    std::size_t width = 0;

    /// The later records, which are least likely to be titles or a header.
    [[nodiscard]] std::span<const Record> body() const;
};

/// Splits the start of the text at the separator under which most of it reads as values.
Opening read_opening(std::string_view text, const ReadOptions& options);

/// The decimal mark, from the first cell that is a number under only one of the two.
/// Throws InputError when all commas could as well stand between thousands.
char find_decimal_mark(const std::string& file, std::string_view text, char separator, Records rows,
                       Context& context);

} // namespace ebmlab::input
