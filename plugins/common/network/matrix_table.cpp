#include "common/network/matrix_table.hpp"

namespace ebmlab::network {

arma::mat pair_scales(const Samples& samples) {
    const arma::vec& scale = samples.units().scale;
    if (scale.empty()) {
        return arma::ones(samples.width(), samples.width());
    }
    return scale * scale.t();
}

Table matrix_table(const arma::mat& matrix, const Samples& samples) {
    const std::vector<std::string>& names = samples.variables().names;
    std::vector<std::string> columns{samples.units().transformed ? "transformed_variable"
                                                                 : "variable"};
    columns.insert(columns.end(), names.begin(), names.end());
    Table table(std::move(columns));
    std::vector<Cell> cells(names.size() + 1);
    for (std::size_t row = 0; row < names.size(); ++row) {
        cells[0] = names[row];
        for (std::size_t column = 0; column < names.size(); ++column) {
            cells[column + 1] = matrix(row, column);
        }
        table.add_row(cells);
    }
    return table;
}

bool leaves_matrix_out(std::string_view name, std::size_t width,
                       std::optional<std::size_t> max_variables, Context& context) {
    if (max_variables && width > *max_variables) {
        context.notice(fmt::format("The {0} x {0} table {1}.csv is left out; "
                                   "outputs.{1}.max_variables={0} writes it.",
                                   width, name));
        return true;
    }
    // The matrix, its table and its text.
    context.require_memory(7.0 * sizeof(double) * static_cast<double>(width * width),
                           fmt::format("the {0} x {0} table {1}.csv", width, name));
    return false;
}

} // namespace ebmlab::network
