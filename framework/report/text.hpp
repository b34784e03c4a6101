#pragma once

#include <ebmlab/table.hpp>

namespace ebmlab::host::report {

/// Valid UTF-8 without control characters, but for line feeds and tabs.
std::string printable(std::string_view text);
/// Text that shows literally in HTML and SVG, in an attribute too.
std::string escaped(std::string_view text);
/// In characters.
std::size_t length_of(std::string_view text);
/// At most `limit` characters. The middle gives way, since names often differ only at their end.
std::string shortened(std::string_view text, std::size_t limit);
/// With spaces for underscores.
std::string spaced(std::string name);
/// `a`, `a and b`, `a, b and c`.
std::string listed(const std::vector<std::string>& words);
/// `1 row`, `2 rows`.
std::string counted(double count, std::string_view noun);
/// Ends with a full stop, unless it is empty or has its punctuation.
std::string sentence(std::string text);

/// Four significant digits, or all the digits of a whole number.
std::string number_text(double number);
std::string cell_text(const Cell& cell);
/// `value ± error`, to two digits of the error. An error that is NaN is left out.
std::string estimate_text(double value, double error);

} // namespace ebmlab::host::report
