#include "common/screening/columns.hpp"

#include <fmt/format.h>

namespace ebmlab::screening {
namespace {

/// Such as 9, 99, 98, 77, -1, -9, -999 and -99.9. Zero is never one.
bool has_form_of_code(double value) {
    if (value == -1.0 || value == 8.0 || value == -7.0 || value == -8.0 || std::abs(value) == 9.0) {
        return true;
    }
    const double size = std::abs(value);
    for (int digits = 2; digits <= 9 && size > 60.0; ++digits) {
        const double power = std::pow(10.0, digits);
        const double ones = (power - 1.0) / 9.0;
        for (const double code : {power - 1.0, power - 2.0, power - 3.0, power - 0.1, power - 0.01,
                                  8.0 * ones, 7.0 * ones, 6.0 * ones}) {
            if (std::abs(size - code) < 1e-7 * code) {
                return true;
            }
        }
    }
    return false;
}

double distance_from(const Profile& rest, double value) {
    return std::max(rest.low - value, value - rest.high);
}

bool is_far_from(const Profile& rest, double value) {
    return rest.varies() && distance_from(rest, value) > 3.0 * (rest.high - rest.low);
}

/// Whole numbers without a hole, whose end is common. Counts thin out into a tail instead.
bool ends_abruptly(const Profile& rest, double end) {
    if (!rest.is_whole || !rest.has_at_most(11) ||
        rest.high - rest.low + 1.0 != static_cast<double>(rest.levels.size())) {
        return false;
    }
    const std::size_t last = std::ranges::find(rest.levels, end, &Profile::Level::value)->count;
    return last >= 5 && 25 * last >= rest.count;
}

bool is_code(double value, std::size_t cells, const Profile& rest) {
    if (!rest.varies() || rest.count < 10) {
        return false;
    }
    const double distance = distance_from(rest, value);
    const double span = rest.high - rest.low;
    // A small code goes with whole numbers; among others it may be a crash or a detection limit.
    const bool is_small = std::abs(value) < 10.0;
    const bool breaks_sign = value < 0.0 && rest.low >= 0.0 && rest.count >= 30;
    if (is_small && !rest.is_whole) {
        return breaks_sign && cells >= 3 && (value < -1.0 || distance > span);
    }
    const bool leaves_scale = distance >= (cells >= 3 ? 2.0 : 4.0) &&
                              ends_abruptly(rest, value > rest.high ? rest.high : rest.low);
    return is_far_from(rest, value) || leaves_scale ||
           (breaks_sign && value < -1.0 && (cells >= 2 || !is_small)) ||
           (!is_small && cells >= 3 && distance > 0.5 * span);
}

/// The codes at the ends of a column, and the profile of the other cells.
std::pair<std::map<double, std::size_t>, Profile> find_codes(std::span<const double> column,
                                                             const Profile& whole) {
    std::vector<double> cells(column.begin(), column.end());
    std::map<double, std::size_t> peeled;
    std::pair<std::map<double, std::size_t>, Profile> found{{}, whole};
    Profile rest = whole;
    while (rest.varies() && peeled.size() < 6) {
        const bool takes_low =
            has_form_of_code(rest.low) &&
            (!has_form_of_code(rest.high) || rest.mean - rest.low > rest.high - rest.mean);
        const double end = takes_low ? rest.low : rest.high;
        if (!has_form_of_code(end)) {
            break;
        }
        peeled[end] = std::erase(cells, end);
        rest = profile_of(cells);
        if (std::ranges::all_of(
                peeled, [&](const auto& each) { return is_code(each.first, each.second, rest); })) {
            found = {peeled, rest};
        }
    }
    return found;
}

/// Among many columns of skewed counts, some end in a lone 8 or 99 by chance. About as many then
/// end in each number nearby that has no code's form.
bool is_chance(double code, std::size_t columns, const Inspection& table) {
    const auto is_nearby = [code](double value) {
        return value >= 0.7 * code && value <= 1.35 * code && !has_form_of_code(value);
    };
    if (code < 0.0 || code > 1000.0) {
        return false;
    }
    double numbers = 0.0;
    for (int value = 0; value <= 1350; ++value) {
        numbers += is_nearby(value) ? 1.0 : 0.0;
    }
    double alike = 0.0;
    for (std::size_t column = 0; column < table.rows.n_cols; ++column) {
        if (const Profile& whole = profiles(table)[column];
            whole.is_whole && is_nearby(whole.high)) {
            const std::span<const double> all = column_of(table.rows, column);
            std::vector<double> cells(all.begin(), all.end());
            const std::size_t count = std::erase(cells, whole.high);
            alike += is_code(whole.high, count, profile_of(cells)) ? 1.0 : 0.0;
        }
    }
    return alike >= 3.0 && static_cast<double>(columns) <= 2.0 + (4.0 * alike / numbers);
}

using Finds = std::vector<std::pair<std::map<double, std::size_t>, Profile>>;

Finds codes_beyond_chance(const Inspection& table) {
    Finds finds;
    std::map<double, std::size_t> columns_with;
    for (std::size_t column = 0; column < table.rows.n_cols; ++column) {
        finds.push_back(find_codes(column_of(table.rows, column), profiles(table)[column]));
        for (const auto& [code, count] : finds.back().first) {
            ++columns_with[code];
        }
    }
    for (const auto& [code, columns] : columns_with) {
        if (is_chance(code, columns, table)) {
            for (auto& [codes, rest] : finds) {
                codes.erase(code);
            }
        }
    }
    return finds;
}

class MissingCodes final : public Screen {
public:
    static void describe(Spec<MissingCodes>& spec) {
        spec.summary("Takes codes for \"no answer\", such as 99 among 1 to 5, as gaps.");
    }

    [[nodiscard]] std::optional<Mend> inspect(const Inspection& table,
                                              Context& /*context*/) const override {
        if (table.stated.missing_codes || table.samples.variables().image_shape[0] != 0 ||
            table.samples.variables().domain == Domain::binary) {
            return std::nullopt;
        }
        Mend mend{.line = "", .undo = "data.missing_codes=[]"};
        const Finds finds = codes_beyond_chance(table);
        std::set<double> codes;
        std::vector<std::size_t> columns;
        std::size_t cells = 0;
        for (std::size_t column = 0; column < finds.size(); ++column) {
            const std::map<double, std::size_t>& found = finds[column].first;
            for (const auto& [code, count] : found) {
                codes.insert(code);
                cells += count;
                mend.replacements.push_back(
                    {.column = column, .value = code, .by = arma::datum::nan});
            }
            if (!found.empty()) {
                columns.push_back(column);
            }
        }
        if (codes.empty()) {
            return std::nullopt;
        }
        // Later rows may have the same codes in other columns.
        for (std::size_t column = 0; column < finds.size(); ++column) {
            const Profile& rest = finds[column].second;
            for (const double code : codes) {
                if (distance_from(rest, code) > 0.0 && is_code(code, 1, rest)) {
                    mend.replacements.push_back(
                        {.column = column, .value = code, .by = arma::datum::nan});
                }
            }
        }
        mend.line = fmt::format("{} of {} with {}, outside the other values, {} taken as missing",
                                counted(cells, "cell"), names_of(table, columns),
                                fmt::join(codes, " or "), cells == 1 ? "was" : "were");
        return mend;
    }
};

} // namespace
} // namespace ebmlab::screening

EBMLAB_PLUGIN(ebmlab::screening::MissingCodes, "missing_codes");
