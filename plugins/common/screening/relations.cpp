#include "common/screening/relations.hpp"

#include "common/network/tiles.hpp"

#include <numeric>

namespace ebmlab::screening {
namespace {

/// Rows beyond the columns that are needed to tell a relation from chance.
constexpr std::size_t spare_rows = 20;
/// A relation may leave this share of a column's variance, if rounding explains it.
constexpr double most_unexplained = 0.02;
/// What arithmetic leaves of a variance of 1.
constexpr double arithmetic_noise = 1e-10;

class RelationSearch {
public:
    explicit RelationSearch(const Inspection& table)
        : rows_(table.rows), profiles_(profiles(table)), rounding_(rows_.n_cols),
          is_binary_(table.samples.variables().domain == Domain::binary) {
        for (std::size_t column = 0; column < rows_.n_cols; ++column) {
            const Profile& profile = profiles_[column];
            // Two columns that are nearly always the same can agree by chance.
            if (profile.varies() && std::isnormal(profile.variance) &&
                (profile.levels.empty() || profile.count >= profile.levels[0].count + 5)) {
                open_.push_back(column);
                // A short scale is exact; taking it as rounded would excuse any disagreement.
                rounding_[column] =
                    profile.has_at_most(9) ? 0.0 : rounding_variance(column_of(rows_, column));
            }
        }
    }

    std::vector<Relation> run(Context& context) {
        if (open_.size() < 2 || rows_.n_rows < 10) {
            return {};
        }
        find_twins(context);
        if (is_binary_) {
            return found_;
        }
        find_whole_sum();
        find_combinations(context);
        if (count_ < open_.size() + spare_rows && rows_.has_nan()) {
            // Too few rows are complete, but the columns that are can still be searched.
            std::erase_if(open_, [&](std::size_t j) { return profiles_[j].count < rows_.n_rows; });
            find_combinations(context);
        }
        return found_;
    }

private:
    void find_combinations(Context& context) {
        correlate_complete_rows();
        while (open_.size() > 2 && count_ >= open_.size() + spare_rows && find_combination()) {
            context.check_cancelled();
        }
    }

    struct Spread {
        std::size_t count = 0;
        double mean = 0.0;
        double variance = 0.0;
        double range = 0.0;
    };

    [[nodiscard]] Spread spread_of(const Relation& relation) const {
        std::vector<double> sums(rows_.n_rows);
        for (std::size_t i = 0; i < relation.columns.size(); ++i) {
            const double* cells = rows_.colptr(relation.columns[i]);
            for (std::size_t row = 0; row < sums.size(); ++row) {
                sums[row] += relation.factors[i] * cells[row];
            }
        }
        const Profile profile = profile_of(sums);
        return {profile.count, profile.mean, profile.variance, profile.high - profile.low};
    }

    [[nodiscard]] double variance_of_term(const Relation& relation, std::size_t i) const {
        return relation.factors[i] * relation.factors[i] * profiles_[relation.columns[i]].variance;
    }

    /// A total stands against all its parts; failing that, it is the largest term.
    [[nodiscard]] std::size_t derived_in(const Relation& relation) const {
        const std::vector<double>& factors = relation.factors;
        const std::size_t size = factors.size();
        if (size == 2 || relation.is_constant_sum()) {
            return size - 1;
        }
        std::size_t largest = 0;
        for (std::size_t i = 0; i < size; ++i) {
            if (std::ranges::count_if(factors, [&](double f) { return f * factors[i] > 0; }) == 1) {
                return i;
            }
            if (variance_of_term(relation, i) > variance_of_term(relation, largest)) {
                largest = i;
            }
        }
        return largest;
    }

    void accept(Relation relation, const Spread& spread) {
        relation.constant = spread.mean;
        relation.derived = derived_in(relation);
        std::erase(open_, relation.columns[relation.derived]);
        found_.push_back(std::move(relation));
    }

    /// Accepts it if all rows bear it out.
    bool try_relation(const Relation& relation, std::size_t fewest_rows) {
        double rounding = 0.0;
        double terms = 0.0;
        for (std::size_t i = 0; i < relation.columns.size(); ++i) {
            rounding += relation.factors[i] * relation.factors[i] * rounding_[relation.columns[i]];
            terms += variance_of_term(relation, i);
        }
        const Spread spread = spread_of(relation);
        const bool holds = spread.count >= fewest_rows &&
                           spread.variance <= (2.0 * rounding) + (arithmetic_noise * terms) &&
                           spread.variance <= most_unexplained * terms;
        if (holds) {
            accept(relation, spread);
        }
        return holds;
    }

    /// Of the open columns, in up to 20,000 of the given rows. A gap counts as the mean.
    [[nodiscard]] std::shared_ptr<const Moments>
    scaled_moments(const std::vector<std::size_t>& rows) const {
        const std::size_t step = 1 + (rows.size() / 20'000);
        arma::mat scores((rows.size() + step - 1) / step, open_.size());
        for (std::size_t j = 0; j < open_.size(); ++j) {
            const Profile& profile = profiles_[open_[j]];
            const double deviation = std::sqrt(profile.variance);
            for (std::size_t i = 0; i < scores.n_rows; ++i) {
                const double cell = rows_.at(rows[i * step], open_[j]);
                scores.at(i, j) = std::isnan(cell) ? 0.0 : (cell - profile.mean) / deviation;
            }
        }
        return Moments::of_rows(share(std::move(scores)), true);
    }

    /// The factor that leaves the least of `second` less `first`, in the rows that show both.
    [[nodiscard]] double slope_between(std::size_t first, std::size_t second) const {
        std::array<double, 5> sums{};
        for (std::size_t row = 0; row < rows_.n_rows; ++row) {
            const double x = rows_.at(row, first) - profiles_[first].mean;
            const double y = rows_.at(row, second) - profiles_[second].mean;
            if (!std::isnan(x + y)) {
                sums = {sums[0] + 1, sums[1] + x, sums[2] + y, sums[3] + (x * x),
                        sums[4] + (x * y)};
            }
        }
        const auto [count, x, y, xx, xy] = sums;
        return ((count * xy) - (x * y)) / ((count * xx) - (x * x));
    }

    /// Strongly coupled spins agree in every row by chance, and then others do in almost every row.
    [[nodiscard]] bool has_near_twins(std::size_t place) const {
        const double near = 1.0 - (12.0 / static_cast<double>(rows_.n_rows));
        const arma::mat all =
            moments_->form().block(index_range(0, measured_.size()), index_range(place, 1));
        return arma::accu(arma::abs(all) > std::min(near, 0.999)) > 2;
    }

    /// For each of the stripe's columns, the earlier ones that are much like it.
    [[nodiscard]] std::vector<std::vector<std::size_t>> likely_twins(std::size_t stripe,
                                                                     double least) const {
        const arma::vec& variances = moments_->variances();
        std::vector<std::vector<std::size_t>> likely(network::tile_side);
        for (const network::Tile& tile : network::tiles_of_stripe(measured_.size(), stripe)) {
            const arma::mat block = moments_->form().block(tile.rows, tile.columns);
            const double* own = &variances[tile.rows[0]];
            for (std::size_t j = 0; j < block.n_cols; ++j) {
                const double* entries = block.colptr(j);
                const double limit = least * variances[tile.columns[j]];
                for (std::size_t i = 0, end = tile.rows_before(j); i < end; ++i) {
                    if (entries[i] * entries[i] >= limit * own[i]) {
                        likely[j].push_back(tile.rows[i]);
                    }
                }
            }
        }
        return likely;
    }

    void find_twin_of(std::size_t j, const std::vector<std::size_t>& likely) {
        if (likely.empty() || (is_binary_ && has_near_twins(j))) {
            return;
        }
        for (const std::size_t i : likely) {
            if (!std::ranges::binary_search(open_, measured_[i])) {
                continue;
            }
            const double slope = slope_between(measured_[i], measured_[j]);
            if (std::isnormal(slope) &&
                try_relation({.columns = {measured_[i], measured_[j]}, .factors = {-slope, 1.0}},
                             spare_rows)) {
                return;
            }
        }
    }

    void find_twins(Context& context) {
        std::vector<std::size_t> rows(rows_.n_rows);
        std::iota(rows.begin(), rows.end(), 0);
        moments_ = scaled_moments(rows);
        measured_ = open_;
        const double least = rows_.has_nan() ? 0.3 : 0.95;
        const std::size_t stripes =
            rows_.n_rows < spare_rows ? 0 : network::stripe_count(measured_.size());
        for (std::size_t stripe = 0; stripe < stripes; ++stripe) {
            context.check_cancelled();
            std::size_t j = stripe * network::tile_side;
            for (const std::vector<std::size_t>& likely : likely_twins(stripe, least)) {
                find_twin_of(j++, likely);
            }
        }
    }

    /// The relations that need no more rows than columns: all add up to a constant, or one at
    /// either end is the sum or the mean of the rest.
    void find_whole_sum() {
        Relation all;
        for (std::size_t column = 0; column < rows_.n_cols; ++column) {
            const bool is_twin = std::ranges::any_of(found_, [&](const Relation& twins) {
                return twins.columns[twins.derived] == column;
            });
            if (profiles_[column].varies() && !is_twin) {
                all.columns.push_back(column);
                all.factors.push_back(1.0);
            }
        }
        if (all.columns.size() < 3 || try_relation(all, 10)) {
            return;
        }
        const std::size_t parts = all.columns.size() - 1;
        for (const std::size_t end : {parts, std::size_t{0}}) {
            for (const double factor : {-1.0, -static_cast<double>(parts)}) {
                Relation total = all;
                total.factors[end] = factor;
                if (try_relation(total, 10)) {
                    return;
                }
            }
        }
    }

    void correlate_complete_rows() {
        std::vector<std::size_t> complete;
        for (std::size_t row = 0; row < rows_.n_rows; ++row) {
            if (std::ranges::none_of(open_,
                                     [&](std::size_t j) { return std::isnan(rows_.at(row, j)); })) {
                complete.push_back(row);
            }
        }
        // A copied row is no further witness.
        std::set<double> prints;
        for (std::size_t i = 0; i < complete.size() && prints.size() < 20'000; ++i) {
            double print = 0.0;
            for (std::size_t j = 0; j < rows_.n_cols; ++j) {
                const double score = rows_.at(complete[i], j) / std::sqrt(profiles_[j].variance);
                print = (0.9371 * print) + (std::isfinite(score) ? score : 0.0);
            }
            prints.insert(print);
        }
        count_ = prints.size();
        if (complete.size() < rows_.n_rows && count_ >= open_.size() + spare_rows) {
            moments_ = scaled_moments(complete);
            measured_ = open_;
        }
    }

    /// Row j of the result gives what the open columns before j leave of it, with variance 1.
    [[nodiscard]] arma::mat whitening() const {
        arma::uvec places(open_.size());
        for (std::size_t i = 0; i < open_.size(); ++i) {
            places[i] = std::ranges::lower_bound(measured_, open_[i]) - measured_.begin();
        }
        arma::mat covariance = moments_->form().block(places, places);
        covariance.diag() += 1e-12;
        arma::mat factor;
        arma::mat inverse;
        return arma::chol(factor, covariance, "lower") && arma::inv(inverse, arma::trimatl(factor))
                   ? inverse
                   : arma::mat();
    }

    /// `weights` are for the open columns at variance 1. Those within their noise are left out.
    [[nodiscard]] Relation relation_of(const std::vector<double>& weights,
                                       const std::vector<double>& noise) const {
        Relation relation;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            if (std::abs(weights[i]) > noise[i]) {
                relation.columns.push_back(open_[i]);
                relation.factors.push_back(weights[i] / std::sqrt(profiles_[open_[i]].variance));
            }
        }
        return relation;
    }

    bool find_combination() {
        const arma::mat rows = whitening();
        const double error = 4.0 / std::sqrt(static_cast<double>(count_ - open_.size()));
        std::vector<double> precisions(rows.n_rows);
        for (std::size_t j = 0; j < rows.n_rows; ++j) {
            std::vector<double> weights(j + 1);
            std::vector<double> noise(j + 1);
            for (std::size_t i = 0; i <= j; ++i) {
                weights[i] = rows.at(j, i);
                noise[i] = error * std::sqrt(precisions[i]);
                precisions[i] += weights[i] * weights[i];
            }
            if (weights[j] * weights[j] * most_unexplained * 2.0 > 1.0) {
                const Relation relation = relation_of(weights, noise);
                if (relation.columns.size() > 2 && try_relation(relation, spare_rows)) {
                    return true;
                }
            }
        }
        for (std::size_t j = 0; j < rows.n_rows; ++j) {
            if (try_rounded_total(j, rows, precisions[j])) {
                return true;
            }
        }
        return false;
    }

    /// A mean of items, rounded as coarsely as they are, leaves as much as a good predictor may.
    /// So the plain sum or mean must come within half a step of it in every row.
    bool try_rounded_total(std::size_t place, const arma::mat& whitening, double precision) {
        const std::size_t column = open_[place];
        const double step = std::sqrt(12.0 * rounding_variance(column_of(rows_, column)));
        if (profiles_[column].has_at_most(2) ||
            profiles_[column].variance / precision > step * step / 6.0) {
            return false;
        }
        const arma::vec couplings = whitening.t() * whitening.col(place);
        std::vector<double> slopes(open_.size());
        double largest = 0.0;
        for (std::size_t i = 0; i < slopes.size(); ++i) {
            slopes[i] = i == place ? 0.0 : couplings[i] / std::sqrt(profiles_[open_[i]].variance);
            largest = std::max(largest, std::abs(slopes[i]));
        }
        Relation mean;
        for (std::size_t i = 0; i < slopes.size(); ++i) {
            if (i == place || std::abs(slopes[i]) > 0.35 * largest) {
                mean.columns.push_back(open_[i]);
                mean.factors.push_back(std::copysign(1.0, slopes[i]));
            }
        }
        const std::size_t parts = mean.columns.size() - 1;
        const std::size_t own = std::ranges::find(mean.columns, column) - mean.columns.begin();
        for (const double factor : {static_cast<double>(parts), 1.0}) {
            mean.factors[own] = factor;
            const Spread spread = spread_of(mean);
            if (parts > 1 && spread.count >= 2 * spare_rows &&
                spread.range <= (1.0 + 1e-6) * factor * step &&
                spread.variance < 0.4 * factor * factor * profiles_[column].variance) {
                std::erase(open_, column);
                mean.constant = spread.mean;
                mean.derived = own;
                found_.push_back(std::move(mean));
                return true;
            }
        }
        return false;
    }

    const arma::mat& rows_;
    const std::vector<Profile>& profiles_;
    std::vector<double> rounding_;
    bool is_binary_;
    /// The columns that may still be in a relation, ascending.
    std::vector<std::size_t> open_;
    /// Of the columns `measured_`, from `count_` different rows.
    std::shared_ptr<const Moments> moments_;
    std::vector<std::size_t> measured_;
    std::size_t count_ = 0;
    std::vector<Relation> found_;
};

} // namespace

bool Relation::is_constant_sum() const {
    return factors.size() > 2 && std::ranges::all_of(factors, [&](double factor) {
               return std::abs((factor / factors[0]) - 1.0) < 0.1;
           });
}

const std::vector<Relation>& relations(const Inspection& table, Context& context) {
    return table.samples.memo().get<std::vector<Relation>>(
        "relations of columns", [&] { return RelationSearch(table).run(context); });
}

} // namespace ebmlab::screening
