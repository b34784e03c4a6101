#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ebmlab::input {

/// Separators with a meaning of their own: any run of blanks, and none between digits.
inline constexpr char blanks = ' ';
inline constexpr char no_separator = '\0';

struct Field {
    /// Without its quotes and the blanks around it.
    std::string_view text;
    bool quoted = false;

    /// With doubled quotes made single.
    [[nodiscard]] std::string unescaped() const;
};

/// One row of a text table. It may span lines inside quotes.
struct Record {
    std::vector<Field> fields;
    /// Where it starts: the line from 1, and the offset in the text.
    std::size_t line = 0;
    std::size_t offset = 0;
    /// The comment just before it, from its `#`, or empty.
    std::string_view comment;
    /// The last field opens a quote that is never closed.
    bool unclosed = false;

    /// The number of fields without the empty ones at the end.
    [[nodiscard]] std::size_t filled() const;
};

/// Splits text into records, and passes over comments and rows without content.
class Records {
public:
    Records(std::string_view text, char separator, std::size_t offset = 0, std::size_t line = 1)
        : text_(text), separator_(separator), at_(offset), line_(line) {}

    /// False at the end of the text.
    bool next(Record& record);
    /// The short cut for a line of just so many plain numbers. False, and nothing is taken, for any
    /// other line.
    bool next_numbers(std::span<double> values, char decimal);
    void skip_lines(std::size_t count);

    [[nodiscard]] std::size_t offset() const { return at_; }
    [[nodiscard]] std::size_t line() const { return line_; }
    /// How many comment lines were passed over.
    [[nodiscard]] std::size_t comments() const { return comments_; }

private:
    [[nodiscard]] bool at_line_end() const;
    [[nodiscard]] bool at_comment() const;
    void skip_blanks();
    std::string_view take_line();
    std::string_view take_plain();
    Field take_quoted(Record& record);
    void split_line(Record& record);

    std::string_view text_;
    char separator_;
    std::size_t at_;
    std::size_t line_;
    std::size_t comments_ = 0;
};

/// How many lines the text has, whether they end in LF, CRLF or CR.
std::size_t count_lines(std::string_view text);

} // namespace ebmlab::input
