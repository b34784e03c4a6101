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

} // namespace ebmlab::network
