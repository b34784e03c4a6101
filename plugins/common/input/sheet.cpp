#include "common/input/sheet.hpp"

#include "common/input/cells.hpp"
#include "common/input/quoting.hpp"

#include <fmt/format.h>

namespace ebmlab::input {
namespace {

/// Zero unless the whole text is a count.
std::size_t parse_position(std::string_view text) {
    std::size_t position = 0;
    const char* stop = std::from_chars(text.data(), text.data() + text.size(), position).ptr;
    return stop == text.data() + text.size() ? position : 0;
}

} // namespace

Sheet::Sheet(std::string file, Grid grid, bool transpose, Context& context)
    : file_(std::move(file)), grid_(std::move(grid)) {
    if (grid_.values.empty()) {
        throw InputError(fmt::format("{}:1:1: the file {}; it needs one row of numbers per sample",
                                     file_, is_named() ? "has a header and no rows" : "is empty"));
    }
    while (label_count_ < grid_.values.n_cols && is_label(label_count_)) {
        ++label_count_;
    }
    if (label_count_ == grid_.values.n_cols) {
        throw InputError(fmt::format(
            "{}: {}; it needs one row of numbers per sample, without units or currency signs "
            "(data.separator names the separator, if that was misjudged)",
            place(0, 0),
            grid_.values.n_rows == 1
                ? "the file has a header and no rows"
                : "no column holds numbers, from " + shown(text(0, 0)) + " on"));
    }
    if (transpose) {
        turn();
    }
    height_ = grid_.values.n_rows;
    name_columns(context);
}

bool Sheet::is_label(std::size_t column) const {
    if (is_named() && is_index_heading(grid_.names[column])) {
        return true;
    }
    std::size_t values = 0;
    std::size_t texts = 0;
    for (std::size_t row = 0; row < grid_.values.n_rows; ++row) {
        const double value = grid_.values.at(row, column);
        if (const std::string_view word = grid_.word(row, column); !word.empty()) {
            ++(parse_flag(word) || is_amount(word) ? values : texts);
        } else if (value == std::floor(value)) {
            ++values;
        } else if (!std::isnan(value)) {
            // Some labels look like integers, but a fraction is a measurement.
            return false;
        }
    }
    return texts > values || (!is_named() && values == 0);
}

void Sheet::turn() {
    if (!grid_.faults.empty()) {
        throw InputError(grid_.faults.begin()->second);
    }
    const std::size_t width = grid_.values.n_rows;
    const std::size_t height = grid_.values.n_cols - label_count_;
    std::vector<std::string> names;
    std::vector<std::vector<std::uint32_t>> word_ids(width);
    for (std::size_t column = 0; column < width; ++column) {
        if (label_count_ > 0) {
            names.push_back(text(column, 0));
        }
        for (std::size_t row = 0; row < height && !grid_.words.empty(); ++row) {
            if (const std::uint32_t id = grid_.word_id(column, label_count_ + row); id != 0) {
                word_ids[column].resize(height);
                word_ids[column][row] = id;
            }
        }
    }
    grid_.values = arma::mat(grid_.values.tail_cols(height).t());
    grid_.names = std::move(names);
    grid_.word_ids = std::move(word_ids);
    grid_.image_shape = {};
    first_file_column_ = std::exchange(label_count_, 0);
}

void Sheet::name_columns(Context& context) {
    const std::set<std::string_view> given(grid_.names.begin(), grid_.names.end());
    std::map<std::string, std::size_t> copies;
    std::vector<std::string> renamed;
    for (std::size_t column = 0; column < grid_.values.n_cols; ++column) {
        const bool has_name = is_named() && !grid_.names[column].empty();
        std::string stem = column < label_count_ ? fmt::format("label{}", column + 1)
                                                 : fmt::format("x{}", column + 1 - label_count_);
        if (has_name) {
            stem = grid_.names[column];
        }
        std::string name = stem;
        while (positions_.contains(name) || ((!has_name || name != stem) && given.contains(name))) {
            name = fmt::format("{}.{}", stem, ++copies[stem] + 1);
        }
        if (has_name && name != stem) {
            renamed.push_back(name);
        }
        positions_[name] = column;
        names_.push_back(std::move(name));
    }
    if (!renamed.empty()) {
        context.notice(fmt::format("Some names stand twice in {}; the later columns are called {}.",
                                   file_, some_of(renamed)));
    }
}

std::string Sheet::place(std::size_t row, std::size_t column) const {
    const std::size_t file_row = first_file_column_ ? column : row;
    const std::size_t file_column = first_file_column_ ? *first_file_column_ + row : column;
    return fmt::format("{}:{}:{}", file_,
                       grid_.lines.empty() ? file_row + 1 : grid_.lines[file_row], file_column + 1);
}

std::string Sheet::text(std::size_t row, std::size_t column) const {
    const double value = grid_.values(row, column);
    return std::isnan(value) ? std::string(grid_.word(row, column)) : fmt::format("{}", value);
}

std::vector<std::size_t> Sheet::find(const std::string& wanted, std::string_view key) const {
    if (const auto found = positions_.find(wanted); found != positions_.end()) {
        return {found->second};
    }
    const std::string_view range = wanted;
    const std::size_t dash = range.find('-');
    const std::size_t first = parse_position(range.substr(0, dash));
    const std::size_t last =
        dash == std::string_view::npos ? first : parse_position(range.substr(dash + 1));
    if (first == 0 || first > last || last > names_.size()) {
        throw InputError(fmt::format("{}: data.{} asks for the column {}, which is not there; give "
                                     "a position from 1 to {}, or one of the names {}",
                                     file_, key, shown(wanted), names_.size(), some_of(names_)));
    }
    std::vector<std::size_t> columns;
    for (std::size_t position = first; position <= last; ++position) {
        columns.push_back(position - 1);
    }
    return columns;
}

} // namespace ebmlab::input
