#include "report/plots/observations.hpp"

#include "report/lookup.hpp"
#include "report/statistics.hpp"

#include <bit>
#include <unordered_map>

namespace ebmlab::host::report {
namespace {

/// A table in which a quantity is a column, or else the `value` of the rows of one `metric`.
class Quantities {
public:
    Quantities(const Table& table, const std::string& stem)
        : table_(table), stem_(stem), value_(table.find_column("value")),
          metric_(value_ ? table.find_column("metric") : std::nullopt),
          index_(table.find_column("index")) {}

    [[nodiscard]] std::size_t column(const std::string& name) const {
        if (const auto found = table_.find_column(name)) {
            return *found;
        }
        throw PlotProblem(fmt::format("`{}` has no column `{}`. {}", stem_, name,
                                      suggest(name, table_.columns())));
    }

    [[nodiscard]] bool is_metric(const std::string& name) const {
        return metric_ && !name.empty() && !table_.find_column(name);
    }

    /// Where a quantity's numbers stand.
    [[nodiscard]] std::size_t value_column(const std::string& name) const {
        return is_metric(name) ? *value_ : column(name);
    }

    [[nodiscard]] std::vector<std::size_t> rows_of(const std::string& name) const {
        std::vector<std::size_t> rows;
        const bool all = !is_metric(name);
        for (std::size_t row = 0; row < table_.size(); ++row) {
            if (all || table_.at(row, *metric_).text() == name) {
                rows.push_back(row);
            }
        }
        if (rows.empty() && !all) {
            std::vector<std::string> present;
            for (std::size_t row = 0; row < table_.size(); ++row) {
                position_in(present, table_.at(row, *metric_).str());
            }
            throw PlotProblem(
                fmt::format("`{}` has no values of `{}`. {}", stem_, name, suggest(name, present)));
        }
        return rows;
    }

    /// A metric's values, by measurement.
    [[nodiscard]] std::unordered_map<std::uint64_t, double> values(const std::string& name) const {
        std::unordered_map<std::uint64_t, double> found;
        for (const std::size_t row : rows_of(name)) {
            found[measurement(row, true)] = table_.at(row, *value_).number();
        }
        return found;
    }

    /// Names the run and the time of a row, and perhaps its index.
    [[nodiscard]] std::uint64_t measurement(std::size_t row, bool with_index) const {
        std::uint64_t key = fingerprint(0, with_index && index_ ? table_.at(row, *index_) : Cell());
        for (std::size_t column = 0; column < *metric_; ++column) {
            key = fingerprint(key, table_.at(row, column));
        }
        return key;
    }

private:
    const Table& table_;
    const std::string& stem_;
    std::optional<std::size_t> value_;
    std::optional<std::size_t> metric_;
    std::optional<std::size_t> index_;
};

void observe_quantity(const Table& table, const Layer& layer, const std::string& y,
                      std::vector<Observation>& observations) {
    const Quantities quantities(table, layer.from);
    std::vector<std::pair<std::size_t, const Condition*>> filters;
    filters.reserve(layer.where.size());
    for (const Condition& condition : layer.where) {
        filters.emplace_back(quantities.column(condition.column), &condition);
    }
    const bool joined = quantities.is_metric(layer.x) && quantities.is_metric(y);
    const auto partners = joined ? quantities.values(layer.x) : decltype(quantities.values(y)){};
    const std::size_t y_column = quantities.value_column(y);
    const std::size_t x_column = layer.x.empty() ? y_column : quantities.value_column(layer.x);
    const auto error_column =
        table.find_column(table.columns()[y_column] == "value" ? "error" : y + "_error");

    const bool by_x = quantities.is_metric(layer.x) && !joined;
    for (const std::size_t row : quantities.rows_of(by_x ? layer.x : y)) {
        if (!std::ranges::all_of(filters, [&](const auto& filter) {
                return meets(table.at(row, filter.first), *filter.second);
            })) {
            continue;
        }
        Cell x = layer.x.empty() ? Cell(0.0) : table.at(row, x_column);
        if (joined) {
            auto partner = partners.find(quantities.measurement(row, true));
            if (partner == partners.end()) {
                partner = partners.find(quantities.measurement(row, false));
            }
            x = partner == partners.end() ? Cell() : Cell(partner->second);
        }
        const Cell value = table.at(row, y_column);
        if (value.is_number() && (x.is_number() || x.is_text())) {
            observations.push_back(
                {.row = row,
                 .quantity = y,
                 .x = x,
                 .y = value.number(),
                 .error = error_column ? table.at(row, *error_column).number() : missing});
        }
    }
}

} // namespace

bool meets(const Cell& cell, const Condition& condition) {
    if (!cell.is_number() && !cell.is_text()) {
        // Rows that describe the data belong to every estimator.
        return condition.column == "estimator";
    }
    if (condition.values.empty()) {
        return cell.number() >= condition.at_least && cell.number() <= condition.at_most;
    }
    return std::ranges::any_of(condition.values, [&](const Value& value) {
        if (cell.is_text()) {
            return cell.text() == value.text;
        }
        // The points of a grid are rarely typed to their last digit.
        const double wanted = value.number().value_or(missing);
        return cell.number() == wanted || std::abs((cell.number() / wanted) - 1.0) < 1e-5;
    });
}

std::vector<Observation> observe(const Table& table, const Layer& layer) {
    std::vector<Observation> observations;
    for (const std::string& y : layer.y) {
        observe_quantity(table, layer, y, observations);
    }
    if (observations.empty()) {
        throw PlotProblem(fmt::format("no row of `{}` {}has a number for `{}`{}.", layer.from,
                                      layer.where.empty() ? "" : "that meets `where` ",
                                      layer.y.front(),
                                      layer.x.empty() ? "" : " and a value for `" + layer.x + "`"));
    }
    return observations;
}

std::uint64_t fingerprint(std::uint64_t seed, const Cell& cell) {
    // The finaliser of SplitMix64.
    const auto mix = [](std::uint64_t bits) {
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
        return bits ^ (bits >> 31U);
    };
    return mix(mix(seed + 0x9E3779B97F4A7C15ULL) +
               (cell.is_number() ? std::bit_cast<std::uint64_t>(cell.number() + 0.0)
                                 : std::hash<std::string_view>()(cell.text())));
}

} // namespace ebmlab::host::report
