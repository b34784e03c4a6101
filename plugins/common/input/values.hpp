#pragma once

#include "common/input/sheet.hpp"

#include <ebmlab/samples.hpp>

namespace ebmlab::input {

enum class Missing : std::uint8_t { error, drop_rows, mean };

/// Rows and columns of a Sheet. Rows ascend.
struct Selection {
    std::vector<std::size_t> rows;
    std::vector<std::size_t> columns;
};

/// Refuses a ragged row, text among numbers and an infinity within the selection, and applies the
/// rule for missing cells, which may take rows out of the selection.
void check_cells(const Sheet& sheet, Selection& selection, Missing missing, Context& context);

struct Values {
    /// NaN for a missing cell.
    arma::mat rows;
    Variables variables;
};

/// Moves checked cells out of the sheet, with true and false as 1 and 0, and finds their domain.
Values take_values(Sheet& sheet, const Selection& selection, Context& context);

} // namespace ebmlab::input
