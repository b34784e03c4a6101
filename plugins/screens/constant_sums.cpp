#include "common/screening/relations.hpp"

#include <fmt/format.h>

namespace ebmlab::screening {
namespace {

/// Columns that add up to `total`.
struct Parts {
    Archive::Words columns;
    double total = 0.0;
    /// For shares, what stands in for a zero in each column. Empty when no logarithms are taken.
    std::vector<double> floors = {};
};

/// Reflects each set of parts so that its sum lies along its last column, and drops that. Every
/// other axis stays close to its own column, so that a sparse network stays nearly sparse.
///
/// In a wide table it only centres each set, and keeps all columns. The rows lack most directions
/// there anyway, and the sum links each two of its N parts by no more than 1/N.
class Contrasts final : public Conversion {
public:
    Contrasts(std::vector<Parts> sets, std::size_t width, bool only_centres)
        : sets_(std::move(sets)), width_(width), only_centres_(only_centres) {
        for (std::size_t column = 0; column < width; ++column) {
            if (only_centres || std::ranges::none_of(sets_, [&](const Parts& parts) {
                    return parts.columns.back() == column;
                })) {
                kept_.push_back(column);
            }
        }
    }

    [[nodiscard]] arma::mat apply(const arma::mat& rows,
                                  const arma::uvec& /*groups*/) const override {
        arma::mat cells = rows;
        for (const Parts& parts : sets_) {
            for (std::size_t row = 0; row < cells.n_rows; ++row) {
                complete_and_log(parts, cells, row);
            }
            turn(parts, cells);
        }
        return cells.cols(arma::uvec(kept_));
    }
    [[nodiscard]] std::vector<std::string> names(std::vector<std::string> input) const override {
        if (only_centres_) {
            return input;
        }
        for (const Parts& parts : sets_) {
            for (const std::size_t column : parts.columns) {
                input[column] += " (contrast)";
            }
        }
        std::vector<std::string> output(kept_.size());
        std::ranges::transform(kept_, output.begin(), [&](std::size_t i) { return input[i]; });
        return output;
    }
    [[nodiscard]] bool is_reversible() const override { return true; }
    [[nodiscard]] arma::mat invert(arma::mat rows) const override {
        arma::mat cells = centred(rows);
        for (const Parts& parts : sets_) {
            for (std::size_t row = 0; row < cells.n_rows; ++row) {
                restore_total(parts, cells, row);
            }
        }
        return cells;
    }
    [[nodiscard]] arma::mat directions() const override {
        return only_centres_ ? arma::mat() : centred(arma::eye(kept_.size(), kept_.size())).t();
    }
    [[nodiscard]] std::string caveat() const override {
        return std::ranges::all_of(sets_, [](const Parts& parts) { return parts.floors.empty(); })
                   ? "The model is of the directions in which rows of a constant sum vary: samples "
                     "have that sum, and a score is a density in those directions."
                   : "The model is of the log-ratios of shares: samples are turned back into "
                     "shares, and a score is a density of the log-ratios.";
    }
    void save(Archive& archive) const override {
        archive.put_version(only_centres_ ? 2 : 1);
        if (only_centres_) {
            archive.put_number("only_centres", 1.0);
        }
        for (std::size_t i = 0; i < sets_.size(); ++i) {
            archive.put(fmt::format("{}/columns", i), sets_[i].columns);
            archive.put_number(fmt::format("{}/total", i), sets_[i].total);
            if (!sets_[i].floors.empty()) {
                archive.put_vector(fmt::format("{}/floors", i), sets_[i].floors);
            }
        }
    }

private:
    /// The total tells a single missing part.
    static void complete_and_log(const Parts& parts, arma::mat& cells, std::size_t row) {
        double rest = parts.total;
        std::vector<double*> gaps;
        for (const std::size_t column : parts.columns) {
            double& cell = cells.at(row, column);
            if (std::isnan(cell)) {
                gaps.push_back(&cell);
            } else if (cell < 0.0 && !parts.floors.empty()) {
                throw InputError(fmt::format("the model is of shares, and {} is none", cell));
            } else {
                rest -= cell;
            }
        }
        if (gaps.size() == 1) {
            *gaps[0] = rest;
        }
        for (std::size_t i = 0; i < parts.floors.size(); ++i) {
            double& cell = cells.at(row, parts.columns[i]);
            cell = std::log(cell <= 0.0 ? parts.floors[i] : cell);
        }
    }

    void turn(const Parts& parts, arma::mat& cells) const {
        if (!only_centres_) {
            reflect(parts, cells);
            return;
        }
        const arma::uvec columns = arma::conv_to<arma::uvec>::from(parts.columns);
        const arma::vec means = arma::mean(cells.cols(columns), 1);
        cells.each_col(columns) -= means;
    }

    /// Its own inverse.
    static void reflect(const Parts& parts, arma::mat& cells) {
        const double root = std::sqrt(static_cast<double>(parts.columns.size()));
        for (std::size_t row = 0; row < cells.n_rows; ++row) {
            double& last = cells.at(row, parts.columns.back());
            double along = last;
            for (const std::size_t column : parts.columns) {
                along += cells.at(row, column) / root;
            }
            for (const std::size_t column : parts.columns) {
                cells.at(row, column) -= along / (root + 1.0);
            }
            last -= along * root / (root + 1.0);
        }
    }

    static void restore_total(const Parts& parts, arma::mat& cells, std::size_t row) {
        double sum = 0.0;
        for (const std::size_t column : parts.columns) {
            double& cell = cells.at(row, column);
            cell = parts.floors.empty()
                       ? cell + (parts.total / static_cast<double>(parts.columns.size()))
                       : std::exp(cell);
            sum += cell;
        }
        for (std::size_t i = 0; i < parts.floors.size(); ++i) {
            cells.at(row, parts.columns[i]) *= parts.total / sum;
        }
    }

    /// Contrasts as rows of all columns, in which each set adds up to zero.
    [[nodiscard]] arma::mat centred(const arma::mat& contrasts) const {
        arma::mat cells(contrasts.n_rows, width_, arma::fill::zeros);
        for (std::size_t i = 0; i < kept_.size(); ++i) {
            std::copy_n(contrasts.colptr(i), contrasts.n_rows, cells.colptr(kept_[i]));
        }
        for (const Parts& parts : sets_) {
            turn(parts, cells);
        }
        return cells;
    }

    std::vector<Parts> sets_;
    std::size_t width_;
    bool only_centres_;
    std::vector<arma::uword> kept_;
};

/// Ranks and indicators have a constant sum too, and are no shares.
Parts parts_of(const Inspection& table, const Relation& relation) {
    Parts parts{.columns = {relation.columns.begin(), relation.columns.end()}};
    bool are_shares = true;
    bool are_ranks = true;
    for (const std::size_t column : relation.columns) {
        const Profile& profile = profiles(table)[column];
        are_shares = are_shares && profile.low >= 0.0;
        are_ranks = are_ranks && profile.is_whole &&
                    profile.high <= static_cast<double>(relation.columns.size());
        double least = profile.high;
        for (const double cell : column_of(table.rows, column)) {
            least = cell > 0.0 ? std::min(least, cell) : least;
        }
        parts.floors.push_back(0.65 * least);
    }
    if (!are_shares || are_ranks) {
        parts.floors.clear();
    }
    std::vector<double> sums(table.rows.n_rows);
    for (const std::size_t column : relation.columns) {
        std::ranges::transform(sums, column_of(table.rows, column), sums.begin(), std::plus{});
    }
    const Profile sum = profile_of(sums);
    // A total that is a whole number but for rounding is that number.
    const double whole = std::round(sum.mean) + 0.0;
    parts.total = std::abs(sum.mean - whole) <= sum.high - sum.low ? whole : sum.mean;
    return parts;
}

std::size_t rows_with_two_gaps(const Inspection& table, const Parts& parts) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < table.rows.n_rows; ++row) {
        const auto is_gap = [&](std::size_t column) {
            return std::isnan(table.rows.at(row, column));
        };
        count += std::ranges::count_if(parts.columns, is_gap) > 1 ? 1 : 0;
    }
    return count;
}

class ConstantSums final : public Screen {
public:
    static void describe(Spec<ConstantSums>& spec) {
        spec.summary("Fits columns with a constant sum in the directions that vary, and shares as "
                     "log-ratios.");
    }

    [[nodiscard]] std::optional<Mend> inspect(const Inspection& table,
                                              Context& context) const override {
        if (table.samples.variables().image_shape[0] != 0) {
            return std::nullopt;
        }
        std::vector<Parts> sets;
        std::vector<std::string> findings;
        std::set<std::size_t> taken;
        for (const Relation& relation : relations(table, context)) {
            if (!relation.is_constant_sum() ||
                std::ranges::any_of(relation.columns,
                                    [&](std::size_t column) { return taken.contains(column); })) {
                continue;
            }
            taken.insert(relation.columns.begin(), relation.columns.end());
            const Parts& parts = sets.emplace_back(parts_of(table, relation));
            findings.push_back(fmt::format(
                "{} add up to {:.6g} in every row, and were fitted {}{}",
                parts.columns.size() == table.rows.n_cols ? "The columns"
                                                          : names_of(table, relation.columns),
                parts.total, parts.floors.empty() ? "" : "as log-ratios, ",
                table.samples.is_wide()
                    ? std::string("about each row's mean")
                    : fmt::format("in the {} directions that vary", parts.columns.size() - 1)));
            if (const std::size_t lost = rows_with_two_gaps(table, parts); lost > 0) {
                findings.back() +=
                    fmt::format(", without the {} rows that lack two or more of them", lost);
            }
        }
        if (sets.empty()) {
            return std::nullopt;
        }
        return Mend{.line = fmt::to_string(fmt::join(findings, "; ")),
                    .conversion = std::make_shared<Contrasts>(std::move(sets), table.rows.n_cols,
                                                              table.samples.is_wide())};
    }

    [[nodiscard]] std::unique_ptr<Conversion> load(const Archive& archive,
                                                   std::size_t width) const override {
        archive.require_version(2);
        std::vector<Parts> sets;
        while (archive.has(fmt::format("{}/columns", sets.size()))) {
            const Archive saved = archive.group(std::to_string(sets.size()));
            Parts parts{.columns = saved.words("columns"), .total = saved.number("total")};
            if (parts.columns.empty() || std::ranges::max(parts.columns) >= width) {
                throw InputError("the saved parts of a sum do not match the variables");
            }
            if (saved.has("floors")) {
                const arma::vec& floors = saved.vector("floors", parts.columns.size());
                parts.floors.assign(floors.begin(), floors.end());
            }
            sets.push_back(std::move(parts));
        }
        return std::make_unique<Contrasts>(std::move(sets), width, archive.has("only_centres"));
    }
};

} // namespace
} // namespace ebmlab::screening

EBMLAB_PLUGIN(ebmlab::screening::ConstantSums, "constant_sums");
