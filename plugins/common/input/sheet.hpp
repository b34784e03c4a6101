#pragma once

#include <ebmlab/reader.hpp>

namespace ebmlab::input {

/// A file's table with samples in its rows and a unique name for each column. It still knows where
/// each cell stands in the file.
class Sheet {
public:
    /// Refuses a table without rows. With `transpose`, the file's row labels become the names.
    Sheet(std::string file, Grid grid, bool transpose, Context& context);

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] const Grid& grid() const { return grid_; }
    [[nodiscard]] std::size_t height() const { return height_; }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    /// Whether the names come from the file.
    [[nodiscard]] bool is_named() const { return !grid_.names.empty(); }
    /// How many leading columns label the rows.
    [[nodiscard]] std::size_t label_count() const { return label_count_; }

    /// `file:line:column`.
    [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;
    /// The cell's word or number; empty if it is missing.
    [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
    /// The columns that a name, a position from 1 or a range such as `3-10` stands for.
    /// `key` is the parameter that an error blames.
    [[nodiscard]] std::vector<std::size_t> find(const std::string& wanted,
                                                std::string_view key) const;

    /// Gives the numbers away. Words, names and places stay.
    arma::mat release_values() { return std::move(grid_.values); }

private:
    [[nodiscard]] bool is_label(std::size_t column) const;
    void turn();
    void name_columns(Context& context);

    std::string file_;
    Grid grid_;
    std::size_t height_ = 0;
    std::size_t label_count_ = 0;
    std::vector<std::string> names_;
    std::map<std::string, std::size_t> positions_;
    /// After transposing: the file's column that holds the first row.
    std::optional<std::size_t> first_file_column_;
};

} // namespace ebmlab::input
