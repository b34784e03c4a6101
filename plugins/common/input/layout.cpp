#include "common/input/layout.hpp"

#include "common/input/cells.hpp"
#include "common/input/quoting.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace ebmlab::input {
namespace {

enum class Content : std::uint8_t { text, number, flag, missing };

Content content_of(std::string_view cell) {
    if (is_missing(cell)) {
        return Content::missing;
    }
    if (is_number(cell) || is_amount(cell)) {
        return Content::number;
    }
    return parse_flag(cell) ? Content::flag : Content::text;
}

/// An apostrophe keeps a spreadsheet from running a name such as `=A1`, and ebmlab writes one too.
std::string without_formula_guard(const std::string& name) {
    const std::size_t sign = name.find_first_of("=+-@");
    const bool guarded =
        name.starts_with('\'') && sign != std::string::npos && sign == name.find_first_not_of("' ");
    return name.substr(guarded ? 1 : 0);
}

/// How one row compares with the columns that hold values.
struct Agreement {
    std::size_t fits = 0;
    std::size_t misfits = 0;
    std::size_t empty = 0;
};

class LayoutFinder {
public:
    LayoutFinder(const std::string& file, const Opening& opening, Context& context)
        : file_(file), opening_(opening), rows_(opening.records), context_(context) {
        std::vector<std::array<std::size_t, 4>> votes(opening.width);
        for (const Record& row : opening.body()) {
            if (row.fields.size() != opening.width) {
                continue;
            }
            filled_ = std::max(filled_, row.filled());
            for (std::size_t column = 0; column < opening.width; ++column) {
                ++votes[column][static_cast<std::size_t>(content_of(row.fields[column].text))];
            }
        }
        for (const auto& [texts, numbers, flags, missing] : votes) {
            if (numbers > 0 && numbers >= texts + flags) {
                columns_.push_back(Content::number);
            } else {
                columns_.push_back(flags > texts ? Content::flag : Content::text);
            }
            value_columns_ += columns_.back() == Content::text ? 0 : 1;
        }
    }

    [[nodiscard]] Layout find(std::optional<bool> has_header) const {
        Layout layout{.first_row = 0, .names = {}, .required = filled_, .width = opening_.width};
        const std::size_t first_values = first_row_of_values();
        std::optional<std::size_t> header;
        if (has_header != false) {
            header = named_header();
            if (!header && first_values > 0 && spans_table(rows_[first_values - 1])) {
                header = first_values - 1;
            }
            if (!header && (has_header == true || is_numeric_header(first_values))) {
                header = first_values;
            }
        }
        if (header) {
            layout.first_row = *header + 1;
            take_names(rows_[*header], layout);
        } else {
            layout.first_row = first_values;
            require_titles(first_values);
            if (has_header != false) {
                take_names_from_comment(rows_[first_values].comment, layout);
            }
        }
        if (const std::size_t titles = header.value_or(first_values); titles > 0) {
            context_.notice(fmt::format(
                "The table in {} starts on line {}; what stands above it, from {}, was skipped.",
                file_, rows_[titles].line, shown(rows_[0].fields[0].text)));
        }
        return layout;
    }

private:
    /// R leaves out the heading of its row names.
    [[nodiscard]] bool lacks_first_heading(const Record& row) const {
        if (row.fields.size() + 1 != opening_.width || row.filled() + 1 != filled_ ||
            row.filled() < 2) {
            return false;
        }
        std::set<std::string_view> labels;
        return std::ranges::all_of(opening_.body(), [&](const Record& other) {
            const Field& label = other.fields[0];
            const bool whole = label.text.find_first_not_of("0123456789") == std::string_view::npos;
            return (label.quoted || whole || !is_number(label.text)) &&
                   labels.insert(label.text).second;
        });
    }

    [[nodiscard]] bool spans_table(const Record& row) const {
        return opening_.separator != no_separator &&
               row.filled() >= std::min<std::size_t>(2, filled_) &&
               ((row.fields.size() >= filled_ && row.filled() <= opening_.width) ||
                lacks_first_heading(row));
    }

    [[nodiscard]] Agreement compare(const Record& row, std::size_t shift = 0) const {
        Agreement agreement;
        for (std::size_t column = shift; column < columns_.size(); ++column) {
            if (columns_[column] == Content::text) {
                continue;
            }
            const std::size_t field = column - shift;
            const std::string_view cell = field < row.fields.size() ? row.fields[field].text : "";
            const Content content = content_of(cell);
            agreement.empty += cell.empty() && column > 0 ? 1 : 0;
            agreement.fits += content == columns_[column] ? 1 : 0;
            agreement.misfits += content != columns_[column] && content != Content::missing ? 1 : 0;
        }
        return agreement;
    }

    /// The first full row of words over the columns of values, unless values come before it.
    [[nodiscard]] std::optional<std::size_t> named_header() const {
        for (std::size_t index = 0; index < rows_.size(); ++index) {
            const Record& row = rows_[index];
            const Agreement agreement = compare(row, lacks_first_heading(row) ? 1 : 0);
            if (agreement.misfits > agreement.fits && agreement.empty == 0 && spans_table(row)) {
                return index;
            }
            if (2 * agreement.fits > value_columns_) {
                break;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::size_t first_row_of_values() const {
        const auto found = std::ranges::find_if(rows_, [&](const Record& row) {
            const Agreement agreement = compare(row);
            const bool is_title = row.filled() == 1 && agreement.fits == 0 &&
                                  !is_missing(row.fields[0].text) && filled_ > 1;
            return !is_title && agreement.fits >= agreement.misfits &&
                   (agreement.fits > 0 || row.fields.size() >= filled_);
        });
        return found == rows_.end() ? 0 : static_cast<std::size_t>(found - rows_.begin());
    }

    /// The row's cells in the columns of numbers, from `first` on, if all are written as integers.
    [[nodiscard]] std::vector<double> integers(const Record& row, std::size_t first) const {
        std::vector<double> values;
        for (std::size_t column = first; column < std::min(filled_, row.fields.size()); ++column) {
            const std::string_view cell = row.fields[column].text;
            if (columns_[column] == Content::text) {
                continue;
            }
            const std::optional<double> value = parse_number(cell, '.');
            if (!value || cell.find_first_not_of("-0123456789") != std::string_view::npos) {
                return {};
            }
            values.push_back(*value);
        }
        return values;
    }

    /// Rising integers, such as years or pandas' 0, 1, 2, over rows that look nothing like them.
    [[nodiscard]] bool counts_columns(std::size_t index) const {
        const bool indexed = is_index_heading(rows_[index].fields[0].text);
        const std::vector<double> heads = integers(rows_[index], indexed ? 1 : 0);
        if (heads.size() < 2 ||
            std::ranges::adjacent_find(heads, std::greater_equal{}) != heads.end()) {
            return false;
        }
        const auto below = std::span(rows_).subspan(index + 1);
        std::set<double> values;
        for (const Record& row : below) {
            const std::vector<double> found = integers(row, indexed ? 1 : 0);
            values.insert(found.begin(), found.end());
        }
        const bool from_zero = heads[0] == 0.0;
        const bool consecutive = heads.back() - heads[0] + 1 == static_cast<double>(heads.size());
        if (consecutive && from_zero && (indexed || heads.size() >= 12)) {
            return true;
        }
        return below.size() >= 5 && (heads.size() >= 3 || (from_zero && consecutive)) &&
               (values.empty() || (values.size() <= 2 && heads.size() >= 3 && consecutive));
    }

    /// Many numbers in strict order, as wavelengths or times are.
    [[nodiscard]] bool is_axis(const Record& row) const {
        std::vector<double> values;
        for (std::size_t column = 0; column < std::min(filled_, row.fields.size()); ++column) {
            const std::optional<double> value = parse_number(row.fields[column].text, '.');
            if (value && columns_[column] == Content::number) {
                values.push_back(*value);
            }
        }
        return values.size() >= 12 &&
               (std::ranges::adjacent_find(values, std::greater_equal{}) == values.end() ||
                std::ranges::adjacent_find(values, std::less_equal{}) == values.end());
    }

    [[nodiscard]] bool is_numeric_header(std::size_t index) const {
        const Record& row = rows_[index];
        if (value_columns_ == 0 || index + 1 == rows_.size() || !spans_table(row)) {
            return false;
        }
        const auto quoted = [](const Record& each) {
            return each.fields[each.filled() - 1].quoted;
        };
        const auto below = std::span(rows_).subspan(index + 1);
        const std::string_view corner = row.fields[0].text;
        const bool found =
            (quoted(row) && std::ranges::none_of(below, quoted)) ||
            (is_index_heading(corner) && (!corner.empty() || columns_[0] == Content::text) &&
             !rows_[index + 1].fields[0].text.empty()) ||
            counts_columns(index) ||
            (is_axis(row) && below.size() >= 5 &&
             std::ranges::none_of(below, [this](const Record& each) { return is_axis(each); }));
        if (found) {
            context_.notice(fmt::format("Line {} of {} was taken as the header although it holds "
                                        "numbers; data.header=false reads it as a sample.",
                                        row.line, file_));
        }
        return found;
    }

    /// Without a header, a row of several cells above the data is more likely damaged than a title.
    void require_titles(std::size_t count) const {
        if (opening_.separator == no_separator) {
            return;
        }
        const bool prose = opening_.separator == blanks;
        for (const Record& row : std::span(rows_).first(count)) {
            if (row.filled() < 2 || (prose && compare(row).fits == 0)) {
                continue;
            }
            if (row.filled() == filled_) {
                throw InputError(fmt::format("{}:{}:1: this line holds words where the rows below "
                                             "it have values; set data.header=true if they are "
                                             "names, or pass over the line with data.skip={}",
                                             file_, row.line, row.line));
            }
            throw InputError(fmt::format(
                "{}:{}:{}: this line has {} cells and the rows below it have {}; give every "
                "column one name, or pass over the line with data.skip={}",
                file_, row.line, std::min(row.filled(), filled_) + 1, row.filled(), filled_,
                row.line));
        }
    }

    void take_names(const Record& row, Layout& layout) const {
        layout.names.resize(lacks_first_heading(row) ? 1 : 0);
        for (const Field& field : std::span(row.fields).first(row.filled())) {
            layout.names.push_back(without_formula_guard(field.unescaped()));
        }
        layout.width = std::max(layout.width, layout.names.size());
        layout.required = std::max(layout.required, layout.names.size());
        layout.names.resize(layout.width);
    }

    /// numpy.savetxt writes its header as a comment.
    void take_names_from_comment(std::string_view comment, Layout& layout) const {
        if (comment.empty() || opening_.separator == no_separator) {
            return;
        }
        Record row;
        if (Records(comment.substr(1), opening_.separator).next(row) && row.filled() == filled_ &&
            filled_ > 1 && compare(row).fits == 0) {
            take_names(row, layout);
            context_.notice(fmt::format("The names in {} were taken from the comment {}; "
                                        "data.header=false numbers the columns instead.",
                                        file_, shown(comment)));
        }
    }

    const std::string& file_;
    const Opening& opening_;
    const std::vector<Record>& rows_;
    Context& context_;
    /// What each column mostly holds; `text` also stands for a column with nothing in it.
    std::vector<Content> columns_;
    std::size_t value_columns_ = 0;
    /// The usual width, without the empty fields of a trailing separator.
    std::size_t filled_ = 0;
};

} // namespace

Layout find_layout(const std::string& file, const Opening& opening, std::optional<bool> header,
                   Context& context) {
    return LayoutFinder(file, opening, context).find(header);
}

} // namespace ebmlab::input
