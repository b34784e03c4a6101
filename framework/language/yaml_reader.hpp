#pragma once

#include "language/value.hpp"

namespace ebmlab::host {

/// One YAML document, with anchors and `<<` expanded. Throws InputError for bad syntax, a duplicate
/// key, a second document, a cyclic anchor, and more than 1 MB, 200,000 values or 64 levels.
Value parse_yaml(std::string_view text, Origin origin);

Value read_yaml(const std::filesystem::path& file);

/// A value that was typed on the command line, whose paths start at the working directory.
Value parse_argument(std::string_view text, const std::string& name);

} // namespace ebmlab::host
