// The part of the harness that reads expected values.
#include "support/harness.hpp"

#include "language/yaml_reader.hpp"

namespace ebmlab::test {

std::string source_path(const std::string& relative) {
    return EBMLAB_SOURCE_DIR "/" + relative;
}

arma::mat reference_matrix(const std::string& file) {
    arma::mat matrix;
    if (!matrix.load(source_path("tests/reference/" + file), arma::csv_ascii)) {
        throw std::runtime_error("cannot read " + file);
    }
    return matrix;
}

arma::mat reference_values(const std::string& file, const std::vector<std::string>& keys) {
    // JSON is YAML.
    const host::Value root = host::read_yaml(source_path("tests/reference/" + file));
    const host::Value* entry = &root;
    for (const std::string& key : keys) {
        entry = entry->find(key);
        if (entry == nullptr) {
            throw std::runtime_error(fmt::format("{} has no key `{}`", file, key));
        }
    }
    const auto items = [](const host::Value& value) {
        return value.is_list() ? value.items : std::vector{value};
    };
    const std::vector<host::Value> rows = items(*entry);
    arma::mat values(rows.size(), items(rows.at(0)).size());
    for (std::size_t i = 0; i < values.n_rows; ++i) {
        const std::vector<host::Value> cells = items(rows[i]);
        for (std::size_t j = 0; j < values.n_cols; ++j) {
            values(i, j) = cells.at(j).number().value();
        }
    }
    return values;
}

double deviation(const arma::mat& actual, const arma::mat& expected) {
    if (arma::size(actual) != arma::size(expected) || actual.empty() || !actual.is_finite() ||
        !expected.is_finite()) {
        return std::numeric_limits<double>::infinity();
    }
    double largest = 0.0;
    for (std::size_t i = 0; i < actual.n_elem; ++i) {
        largest = std::max(largest, std::abs(actual[i] - expected[i]) /
                                        std::max(1.0, std::abs(expected[i])));
    }
    return largest;
}

} // namespace ebmlab::test
