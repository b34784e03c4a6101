#include "common/input/selection.hpp"

#include "common/input/quoting.hpp"
#include "common/input/summary_rows.hpp"

#include <fmt/format.h>

namespace ebmlab::input {
namespace {

/// From the first row to one past the last, counted from 0.
std::pair<std::size_t, std::size_t> range_of(const Sheet& sheet, const Choice& choice) {
    // A range that only steps over the header's further rows asks for all the data.
    const std::size_t extra = sheet.extra_header_rows();
    if (choice.rows.empty() ||
        (choice.rows[0] == extra + 1 && choice.rows[1] == extra + sheet.height())) {
        return {0, sheet.height()};
    }
    if (choice.rows[1] > sheet.height()) {
        throw InputError(fmt::format("{}: data.rows ends at {}, and the file has {} rows of data; "
                                     "choose rows within them",
                                     sheet.file(), choice.rows[1], sheet.height()));
    }
    return {choice.rows[0] - 1, choice.rows[1]};
}

void leave_out_summaries(const Sheet& sheet, std::vector<std::size_t>& rows, Context& context) {
    const std::vector<std::size_t> summaries = find_summary_rows(sheet, rows);
    if (summaries.empty() || summaries.size() == rows.size()) {
        return;
    }
    context.notice(fmt::format("Rows that sum up the others were left out: {} in all, the first at "
                               "{}; data.rows=[1,{}] takes them as samples.",
                               summaries.size(), sheet.place(summaries[0], 0), rows.back() + 1));
    std::erase_if(rows,
                  [&](std::size_t row) { return std::ranges::binary_search(summaries, row); });
}

/// Empty rows after the last filled one are no news.
void tell_of_unfilled_rows(const Sheet& sheet, const std::vector<std::size_t>& rows,
                           std::size_t first, std::size_t end, Context& context) {
    if (const std::size_t empty = rows.back() + 1 - first - rows.size(); empty > 0) {
        context.notice(fmt::format("Rows of {} without any value were left out: {} in all. "
                                   "data.rows and data.groups count them.",
                                   sheet.file(), empty));
    }
    for (std::size_t row = rows.back() + 1; row < end; ++row) {
        if (!sheet.is_empty(row)) {
            context.notice(fmt::format("What stands under the last values, from {} on, was left "
                                       "out as notes.",
                                       sheet.place(row, 0)));
            return;
        }
    }
}

} // namespace

std::vector<std::size_t> choose_columns(const Sheet& sheet, const Choice& choice,
                                        const std::vector<std::size_t>& reserved,
                                        Context& context) {
    std::vector<bool> taken(sheet.names().size());
    for (const std::string& wanted : choice.drop) {
        for (const std::size_t column : sheet.find(wanted, "drop")) {
            taken[column] = true;
        }
    }
    for (const std::size_t column : reserved) {
        taken[column] = true;
    }
    std::vector<std::size_t> columns;
    for (const std::string& wanted : choice.columns) {
        for (const std::size_t column : sheet.find(wanted, "columns")) {
            if (!taken[column]) {
                columns.push_back(column);
                taken[column] = true;
            }
        }
    }
    std::vector<std::string> labels;
    for (std::size_t column = 0; choice.columns.empty() && column < taken.size(); ++column) {
        if (!taken[column] && sheet.is_label(column)) {
            labels.push_back(sheet.names()[column]);
        } else if (!taken[column]) {
            columns.push_back(column);
        }
    }
    if (!labels.empty()) {
        context.notice(fmt::format("Columns of {} that label the rows, or hold text or nothing, "
                                   "were set aside: {}; data.columns names the ones to use.",
                                   sheet.file(), some_of(labels)));
    }
    if (columns.empty()) {
        throw InputError(sheet.file() + ": no column is left; drop fewer with data.drop");
    }
    // A wide table needs no such matrix, but the time for its pairs grows as N^2.
    constexpr std::size_t most_wide_columns = 100'000;
    if (is_wide_table(sheet.height(), columns.size())) {
        if (columns.size() > most_wide_columns) {
            throw InputError(fmt::format(
                "{}: it has M = {} samples of N = {} variables, and the limit is {} variables; if "
                "its columns are the samples, set data.transpose=true, and otherwise choose some "
                "with data.columns",
                sheet.file(), sheet.height(), columns.size(), most_wide_columns));
        }
        return columns;
    }
    const auto width = static_cast<double>(columns.size());
    context.require_memory(
        3.0 * sizeof(double) * width * width,
        fmt::format("{}, in just the three N x N matrices that any fit of M = {} samples of N = {} "
                    "variables needs,",
                    sheet.file(), sheet.height(), columns.size()));
    return columns;
}

Selection choose_rows(const Sheet& sheet, const Choice& choice, std::vector<std::size_t> columns,
                      Context& context) {
    const auto [first, end] = range_of(sheet, choice);
    std::vector<std::size_t> rows = sheet.filled_rows(first, end);
    if (rows.empty()) {
        throw InputError(sheet.place(first, columns[0]) +
                         ": the rows from here on hold no values; choose others with data.rows");
    }
    tell_of_unfilled_rows(sheet, rows, first, end, context);
    if (choice.rows.empty() && sheet.grid().alphabet.empty()) {
        leave_out_summaries(sheet, rows, context);
    }
    return {.rows = std::move(rows), .columns = std::move(columns), .first_row = first};
}

void require_two_rows(const Sheet& sheet, const Selection& selection) {
    if (selection.rows.size() < 2 && !sheet.grid().alphabet.empty()) {
        throw InputError(sheet.place(selection.rows[0], 0) +
                         ": there is one sequence only, and a model is learnt from a whole family; "
                         "search for its relatives, as with jackhmmer, and fit their alignment");
    }
    if (selection.rows.size() < 2) {
        throw InputError(sheet.place(selection.rows[0], selection.columns[0]) +
                         ": there is one sample only, and at least two are needed; if each column "
                         "is a sample, set data.transpose=true");
    }
}

} // namespace ebmlab::input
