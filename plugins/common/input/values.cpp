#include "common/input/values.hpp"

#include "common/input/cells.hpp"
#include "common/input/quoting.hpp"

#include <fmt/format.h>

namespace ebmlab::input {
namespace {

/// A row and a column of the sheet. Ordered as a file is read.
using Position = std::pair<std::size_t, std::size_t>;

void keep_first(std::optional<Position>& first, Position position) {
    first = std::min(first.value_or(position), position);
}

struct Survey {
    std::optional<Position> first_bad;
    std::optional<Position> first_missing;
    std::size_t missing_cells = 0;
    std::vector<bool> incomplete_rows;
    /// Positions from 1 of the columns without a single value, and the first that is blank as well.
    std::vector<std::size_t> useless_columns;
    std::optional<std::size_t> empty_column;
};

void survey_column(const Grid& grid, const std::vector<std::size_t>& rows, std::size_t column,
                   Survey& survey) {
    const double* values = grid.values.colptr(column);
    const bool has_numbers =
        std::ranges::any_of(rows, [&](std::size_t row) { return !std::isnan(values[row]); });
    std::size_t missing = 0;
    std::size_t bad = 0;
    for (const std::size_t row : rows) {
        if (std::isfinite(values[row])) {
            continue;
        }
        const std::string_view word = grid.word(row, column);
        if (std::isnan(values[row]) && word.empty()) {
            ++missing;
            survey.incomplete_rows[row] = true;
            keep_first(survey.first_missing, {row, column});
        } else if (has_numbers || !parse_flag(word)) {
            ++bad;
            keep_first(survey.first_bad, {row, column});
        }
    }
    survey.missing_cells += missing;
    if (missing + bad == rows.size()) {
        survey.useless_columns.push_back(column + 1);
    }
    if (missing == rows.size() && !survey.empty_column) {
        survey.empty_column = column;
    }
}

/// The override that leaves out the first or the last row; empty for any other.
std::string without_row(const Selection& selection, std::size_t row) {
    const std::size_t first = selection.rows.front();
    const std::size_t last = selection.rows.back();
    if (first == last || (row != first && row != last)) {
        return {};
    }
    return fmt::format("; if this row is no sample, set data.rows=[{},{}]",
                       first + (row == first ? 2 : 1), last + (row == last ? 0 : 1));
}

[[noreturn]] void refuse_cell(const Sheet& sheet, const Selection& selection,
                              const Survey& survey) {
    const auto [row, column] = *survey.first_bad;
    const std::string name = shown(sheet.names()[column]);
    if (sheet.grid().word(row, column).empty()) {
        throw InputError(fmt::format("{}: the value in column {} is infinite; correct it, or write "
                                     "NA and set data.missing",
                                     sheet.place(row, column), name));
    }
    const std::string fault =
        fmt::format("{}: {} in column {} is not a number", sheet.place(row, column),
                    shown(sheet.text(row, column)), name);
    if (std::ranges::count(survey.useless_columns, column + 1) > 0) {
        throw InputError(fmt::format("{}, nor is the rest of that column; write plain numbers, or "
                                     "leave out the columns that have none with data.drop=[{}]",
                                     fault, fmt::join(survey.useless_columns, ",")));
    }
    throw InputError(fmt::format("{}; correct it, write NA for a missing value, or leave the "
                                 "column out with data.drop=[{}]{}",
                                 fault, column + 1,
                                 row == 0 && !sheet.is_named()
                                     ? "; if this line is the header, set data.header=true"
                                     : without_row(selection, row)));
}

void apply_missing_rule(const Sheet& sheet, const Survey& survey, Missing missing,
                        Selection& selection, Context& context) {
    if (survey.empty_column) {
        throw InputError(fmt::format(
            "{}: the column {} has no values at all; leave it out with data.drop=[{}]",
            sheet.place(selection.rows[0], *survey.empty_column),
            shown(sheet.names()[*survey.empty_column]), fmt::join(survey.useless_columns, ",")));
    }
    const auto [row, column] = *survey.first_missing;
    const auto incomplete = std::ranges::count(survey.incomplete_rows, true);
    if (missing == Missing::error) {
        throw InputError(fmt::format(
            "{}: a value is missing in column {} ({} in all, in {} of {} rows); set "
            "data.missing=drop_rows to leave such rows out, or data.missing=mean to fill the gaps",
            sheet.place(row, column), shown(sheet.names()[column]), survey.missing_cells,
            incomplete, selection.rows.size()));
    }
    if (missing == Missing::mean) {
        context.notice(fmt::format("Missing values in {} ({} in all) are filled with the means of "
                                   "the training rows, which weakens correlations a little.",
                                   sheet.file(), survey.missing_cells));
        return;
    }
    context.notice(fmt::format("Rows with missing values were left out of {}: {} of {}.",
                               sheet.file(), incomplete, selection.rows.size()));
    std::erase_if(selection.rows, [&](std::size_t each) { return survey.incomplete_rows[each]; });
    if (selection.rows.empty()) {
        throw InputError(fmt::format("{}: every row has a missing value; set data.missing=mean, or "
                                     "leave the emptiest columns out with data.drop",
                                     sheet.place(row, column)));
    }
}

arma::mat select(arma::mat all, const Selection& selection) {
    if (selection.rows.size() == all.n_rows && selection.columns.size() == all.n_cols &&
        std::ranges::is_sorted(selection.columns)) {
        return all;
    }
    arma::mat chosen(selection.rows.size(), selection.columns.size(), arma::fill::none);
    double* next = chosen.memptr();
    for (const std::size_t column : selection.columns) {
        for (const std::size_t row : selection.rows) {
            *next++ = all.at(row, column);
        }
    }
    return chosen;
}

void convert_flags(const Sheet& sheet, const Selection& selection, Values& values,
                   Context& context) {
    const Grid& grid = sheet.grid();
    std::array<std::string, 2> spellings;
    std::vector<std::string> flag_columns;
    for (std::size_t j = 0; j < selection.columns.size() && !grid.words.empty(); ++j) {
        bool has_flags = false;
        for (std::size_t i = 0; i < selection.rows.size(); ++i) {
            const std::string_view word = grid.word(selection.rows[i], selection.columns[j]);
            if (!word.empty()) {
                const std::size_t level = parse_flag(word) == true ? 1 : 0;
                values.rows.at(i, j) = static_cast<double>(level);
                spellings[level] = word;
                has_flags = true;
            }
        }
        if (has_flags) {
            flag_columns.push_back(values.variables.names[j]);
        }
    }
    if (flag_columns.size() == selection.columns.size()) {
        values.variables.level_words = spellings;
    } else if (!flag_columns.empty()) {
        context.notice(fmt::format("Yes and no, or true and false, were read as 1 and 0 in {}.",
                                   some_of(flag_columns)));
    }
}

void find_domain(const Sheet& sheet, const Selection& selection, Values& values) {
    Variables& variables = values.variables;
    std::vector<double> seen;
    for (std::size_t index = 0; index < values.rows.n_elem; ++index) {
        const double value = values.rows[index];
        if (!seen.empty() && (value == seen.front() || value == seen.back())) {
            continue;
        }
        if (seen.size() < 2 && !std::isnan(value)) {
            seen.push_back(value);
            continue;
        }
        const std::string place = sheet.place(selection.rows[index % values.rows.n_rows],
                                              selection.columns[index / values.rows.n_rows]);
        variables.why_not_binary =
            std::isnan(value)
                ? place + ": a mean fills this missing cell, where data.missing=drop_rows would not"
                : fmt::format("{}: {} is a third value after {} and {}", place, value, seen[0],
                              seen[1]);
        variables.level_words = {};
        return;
    }
    if (seen.size() == 2) {
        variables.domain = Domain::binary;
        variables.levels = {std::min(seen[0], seen[1]), std::max(seen[0], seen[1])};
    } else {
        variables.why_not_binary = fmt::format("{}: every cell is {}", sheet.file(), seen.at(0));
        variables.level_words = {};
    }
}

} // namespace

void check_cells(const Sheet& sheet, Selection& selection, Missing missing, Context& context) {
    for (const auto& [row, message] : sheet.grid().faults) {
        if (std::ranges::binary_search(selection.rows, row)) {
            throw InputError(message + without_row(selection, row));
        }
    }
    Survey survey;
    survey.incomplete_rows.resize(sheet.height());
    for (const std::size_t column : selection.columns) {
        survey_column(sheet.grid(), selection.rows, column, survey);
    }
    if (survey.first_bad) {
        refuse_cell(sheet, selection, survey);
    }
    if (survey.first_missing) {
        apply_missing_rule(sheet, survey, missing, selection, context);
    }
}

Values take_values(Sheet& sheet, const Selection& selection, Context& context) {
    Values values{.rows = select(sheet.release_values(), selection), .variables = {}};
    for (const std::size_t column : selection.columns) {
        values.variables.names.push_back(sheet.names()[column]);
    }
    if (selection.columns.size() == sheet.names().size() &&
        std::ranges::is_sorted(selection.columns)) {
        values.variables.image_shape = sheet.grid().image_shape;
    }
    convert_flags(sheet, selection, values, context);
    find_domain(sheet, selection, values);
    return values;
}

} // namespace ebmlab::input
