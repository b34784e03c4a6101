#include "store/csv.hpp"

#include "store/files.hpp"

#include <ebmlab/error.hpp>

#include <charconv>
#include <fmt/compile.h>

namespace ebmlab::host {
namespace {

std::optional<double> parse_number(std::string_view text) {
    double number = 0.0;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && stop == text.end() ? std::optional(number) : std::nullopt;
}

bool could_be_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of("' ");
    return first != std::string_view::npos &&
           std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

void write_text(std::string_view text, std::string& out) {
    const bool is_quoted = text.find_first_of(",;\"\t\r\n#") != std::string_view::npos ||
                           text.starts_with(' ') || text.ends_with(' ') || parse_number(text);
    out += is_quoted ? "\"" : "";
    out += could_be_formula(text) ? "'" : "";
    for (const char letter : text) {
        out.append(letter == '"' ? 2 : 1, letter);
    }
    out += is_quoted ? "\"" : "";
}

void write_number(double number, std::string& out) {
    // Binary and categorical samples are single digits by the million.
    if (const double size = std::abs(number); size < 10.0 && size == static_cast<int>(size)) {
        if (std::signbit(number)) {
            out += '-';
        }
        out += static_cast<char>('0' + static_cast<int>(size));
        return;
    }
    std::array<char, 32> digits{};
    out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
}

struct Field {
    std::string text;
    bool quoted = false;
};

/// Takes one record off the front of `rest`.
std::vector<Field> take_record(std::string_view& rest) {
    std::vector<Field> fields(1);
    bool in_quotes = false;
    while (!rest.empty()) {
        const char letter = rest.front();
        rest.remove_prefix(1);
        if (letter == '"' && in_quotes && rest.starts_with('"')) {
            fields.back().text += '"';
            rest.remove_prefix(1);
        } else if (letter == '"') {
            in_quotes = !in_quotes;
            fields.back().quoted = true;
        } else if (letter == ',' && !in_quotes) {
            fields.emplace_back();
        } else if (letter == '\n' && !in_quotes) {
            break;
        } else {
            fields.back().text += letter;
        }
    }
    for (Field& field : fields) {
        if (field.text.starts_with('\'') && could_be_formula(field.text)) {
            field.text.erase(0, 1);
            field.quoted = true;
        }
    }
    return fields;
}

} // namespace

std::string to_csv(const Table& table) {
    std::string out;
    const std::size_t width = table.columns().size();
    for (std::size_t column = 0; column < width; ++column) {
        write_text(table.columns()[column], out);
        out += column + 1 < width ? ',' : '\n';
    }
    return out + to_csv_rows(table);
}

std::string to_csv_rows(const Table& table) {
    std::string out;
    const std::size_t width = table.columns().size();
    for (std::size_t row = 0; row < table.size(); ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            if (const Cell cell = table.at(row, column); cell.is_number()) {
                write_number(cell.number(), out);
            } else {
                write_text(cell.text(), out);
            }
            out += column + 1 < width ? ',' : '\n';
        }
    }
    return out;
}

Table read_csv(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    std::string_view rest = bytes;
    std::vector<std::string> columns;
    for (Field& field : take_record(rest)) {
        columns.push_back(std::move(field.text));
    }
    Table table(columns);
    std::vector<Cell> cells(columns.size());
    while (!rest.empty()) {
        const std::vector<Field> fields = take_record(rest);
        if (fields.size() != cells.size()) {
            throw InputError(fmt::format("{}: row {} has {} cells under {} columns; the file was "
                                         "changed, so run its pipeline again",
                                         file.string(), table.size() + 1, fields.size(),
                                         cells.size()));
        }
        std::ranges::transform(fields, cells.begin(), [](const Field& field) {
            const auto number = field.quoted ? std::nullopt : parse_number(field.text);
            return number ? Cell(*number) : Cell(field.text);
        });
        table.add_row(cells);
    }
    return table;
}

} // namespace ebmlab::host
