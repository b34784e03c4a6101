#pragma once

#include "common/input/dialect.hpp"

namespace ebmlab::input {

/// Where a text table's data start, and what their columns are called.
struct Layout {
    /// The position in Opening::records of the first row of data; past the end if there is none.
    std::size_t first_row = 0;
    /// One per column, or none.
    std::vector<std::string> names;
    /// A row needs at least `required` fields, and any beyond `width` must be empty.
    std::size_t required = 0;
    std::size_t width = 0;
};

/// Tells titles, the header and data apart, and says what it passed over or had to guess.
Layout find_layout(const std::string& file, const Opening& opening, std::optional<bool> header,
                   Context& context);

} // namespace ebmlab::input
