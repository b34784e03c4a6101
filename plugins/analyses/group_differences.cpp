#include "common/input/row_sampling.hpp"
#include "common/network/drawing.hpp"
#include "common/network/node_groups.hpp"
#include "common/significance/pair_tests.hpp"

#include <ebmlab/analysis.hpp>

#include <fmt/ranges.h>

namespace ebmlab::significance {
namespace {

using network::Edge;

constexpr std::size_t fewest_rows = 10;

struct Cohort {
    std::string name;
    std::vector<arma::uword> rows;
    PairTests tests = {};
    Discoveries found = {};
};

/// A link is what remains when all other variables are held fixed, so the groups must have the
/// same.
DataView with_shared_columns(DataView data, const std::vector<Cohort>& cohorts, Context& context) {
    const Samples& train = *data.train;
    const arma::uchar_mat& observed = train.sampling().observed;
    std::vector<std::size_t> kept;
    std::vector<std::string> unseen;
    for (std::size_t column = 0; column < observed.n_cols; ++column) {
        const auto shows = [&](const Cohort& cohort) {
            const auto is_seen = [&](std::size_t row) { return observed.at(row, column) != 0; };
            return std::cmp_greater_equal(std::ranges::count_if(cohort.rows, is_seen),
                                          fewest_rows / 2);
        };
        if (std::ranges::all_of(cohorts, shows)) {
            kept.push_back(column);
        } else {
            unseen.push_back(train.variables().names[column]);
        }
    }
    if (unseen.empty()) {
        return data;
    }
    const std::string which = fmt::format("\"{}\"", fmt::join(unseen, "\", \""));
    if (!data.axes.empty() || kept.size() < 2) {
        throw Skipped(fmt::format(
            "a group has next to no values of {}; leave that out with data.drop", which));
    }
    context.notice(fmt::format(
        "Columns of which one group has next to no values were set aside for all: {}.", which));
    const arma::uvec places(std::vector<arma::uword>(kept.begin(), kept.end()));
    Sampling sampling = train.sampling();
    sampling.observed = observed.cols(places);
    data.train = std::make_shared<const Samples>(
        train.variables().at(kept), train.rows(train.features()).cols(places), std::move(sampling));
    return data;
}

/// The first estimate less the second. Partial correlations are compared by their atanh, whose
/// error does not depend on their size.
PairTest difference_of(const PairTest& one, const PairTest& other, Domain domain) {
    const auto steady = [&](double estimate) {
        return domain == Domain::real ? std::atanh(std::clamp(estimate, -1 + 1e-12, 1 - 1e-12))
                                      : estimate;
    };
    const double difference = one.estimate - other.estimate;
    const double steady_difference = steady(one.estimate) - steady(other.estimate);
    const double error = std::hypot(one.error, other.error);
    const double slope = steady_difference == 0.0 ? 1.0 : difference / steady_difference;
    if (domain != Domain::real) {
        return {.estimate = difference,
                .low = difference - (z_95 * error),
                .high = difference + (z_95 * error),
                .error = error,
                .z = difference / error};
    }
    // As for a single link, z is a correlation over its error. An estimate near 1 from a few rows
    // would otherwise be evidence without bound.
    const double reach = slope * std::atanh(std::min(z_95 * error, 1.0));
    return {.estimate = difference,
            .low = std::clamp(difference - reach, -2.0, 2.0),
            .high = std::clamp(difference + reach, -2.0, 2.0),
            .error = error,
            .z = std::tanh(steady_difference) / error};
}

struct Contrast {
    const Cohort* one;
    const Cohort* other;
    PairTests tests;
};

/// Each two cohorts, with q-values over all of them together.
std::vector<Contrast> contrasts_of(const std::vector<Cohort>& cohorts) {
    std::vector<Contrast> contrasts;
    std::vector<PairTest> all;
    for (auto one = cohorts.begin(); one != cohorts.end(); ++one) {
        for (auto other = one + 1; other != cohorts.end(); ++other) {
            contrasts.push_back({.one = &*one, .other = &*other, .tests = one->tests});
            for (std::size_t i = 0; i < one->tests.pairs.size(); ++i) {
                PairTest& test = all.emplace_back(
                    difference_of(one->tests.pairs[i], other->tests.pairs[i], one->tests.domain));
                if (one->tests.is_too_dense || other->tests.is_too_dense) {
                    test.low = test.high = arma::datum::nan;
                }
            }
        }
    }
    set_q_values(all);
    std::size_t next = 0;
    for (Contrast& contrast : contrasts) {
        for (PairTest& test : contrast.tests.pairs) {
            test = all[next++];
        }
    }
    return contrasts;
}

/// The strongest evidence first. Each strength is a size of z.
std::vector<Edge> by_evidence(const PairTests& tests) {
    std::vector<Edge> pairs;
    for (std::size_t second = 1; second < tests.width; ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            pairs.push_back({first, second, std::fmax(std::abs(tests.at(first, second).z), 0.0)});
        }
    }
    network::sort_by_strength(pairs);
    return pairs;
}

Table differences_table(const std::vector<Contrast>& contrasts,
                        const std::vector<std::string>& names) {
    std::multimap<double, std::pair<const Contrast*, Edge>, std::greater<>> ranked;
    for (const Contrast& contrast : contrasts) {
        for (const Edge& pair : by_evidence(contrast.tests)) {
            ranked.emplace(pair.strength, std::pair(&contrast, pair));
        }
    }
    Table table({"variable_1", "variable_2", "group_1", "group_2", "estimate_1", "estimate_2",
                 "difference", "low", "high", "p_value", "q_value"});
    for (const auto& [size, entry] : ranked) {
        const auto& [one, other, tests] = *entry.first;
        const auto& [first, second, strength] = entry.second;
        const PairTest test = tests.at(first, second);
        table.add_row({names[first], names[second], one->name, other->name,
                       one->tests.at(first, second).estimate,
                       other->tests.at(first, second).estimate, test.estimate, test.low, test.high,
                       p_value_of(test.z), test.q_value});
    }
    return table;
}

Table group_edges_table(const std::vector<Cohort>& cohorts, const std::vector<std::string>& names) {
    Table table(
        {"group", "variable_1", "variable_2", "estimate", "low", "high", "p_value", "q_value"});
    for (const Cohort& cohort : cohorts) {
        for (const auto& [first, second, size] : by_evidence(cohort.tests)) {
            const PairTest test = cohort.tests.at(first, second);
            table.add_row({cohort.name, names[first], names[second], test.estimate, test.low,
                           test.high, p_value_of(test.z), test.q_value});
        }
    }
    return table;
}

class GroupDifferences final : public DataAnalysis {
public:
    static void describe(Spec<GroupDifferences>& spec) {
        spec.summary("Tests which direct links differ between the groups of rows that data.by "
                     "tells, and draws each group's network in one layout.");
        spec.param("q", &GroupDifferences::rate_,
                   "The false discovery rate, of the differences and of each group's edges.")
            .above(0.0)
            .below(1.0);
        spec.param("halves", &GroupDifferences::halves_,
                   "Compare the first half of the rows with the second instead.");
        spec.param("groups", &GroupDifferences::groups_, network::node_groups_help);
        spec.accepts(RowFeatures::weights | RowFeatures::gaps);
    }

    void refine(Traits& traits) const override {
        if (!halves_) {
            traits.needs<input::RowCohorts>();
        }
    }

    [[nodiscard]] Findings analyse(const DataView& data, Context& context) const override {
        std::vector<Cohort> cohorts = cohorts_of(*data.train, context);
        const DataView shared = with_shared_columns(data, cohorts, context);
        const Samples& train = *shared.train;
        const std::vector<std::string>& names =
            shared.axes.empty() ? train.variables().names : shared.columns;
        const std::vector<std::string> groups = network::node_groups(names, groups_);
        test(cohorts, shared, context);
        const std::vector<Contrast> contrasts = contrasts_of(cohorts);
        const network::Measure measure =
            network::measure_of(train.variables().domain, train.units());

        Findings findings;
        std::vector<std::string> sizes;
        sizes.reserve(cohorts.size());
        for (const Cohort& cohort : cohorts) {
            sizes.push_back(fmt::format("{} in \"{}\" ({} rows)", cohort.found.edges.size(),
                                        cohort.name, cohort.rows.size()));
        }
        Table differences = differences_table(contrasts, names);
        std::size_t found = 0;
        while (found < differences.size() && differences.at(found, "q_value").number() <= rate_) {
            ++found;
        }
        findings.statements = {fmt::format("Direct links found: {}.", fmt::join(sizes, ", ")),
                               verdict_on(differences, found, measure), limit_of(contrasts)};
        findings.tables = {
            {.name = "differences",
             .table = std::move(differences),
             .title = found == 0 ? "" : "Links that differ between the groups",
             .caption = measure.explanation +
                        " `difference` is the first group's less the second's, and `low` and "
                        "`high` bound it with 95% confidence. Of all differences up to a "
                        "`q_value`, that share may be false.",
             .shown_rows = std::min<std::size_t>(found, 20)},
            {.name = "group_edges", .table = group_edges_table(cohorts, names)}};
        findings.figures = figures_of(cohorts, contrasts, names, groups, measure);
        return findings;
    }

private:
    std::vector<Cohort> cohorts_of(const Samples& train, Context& context) const {
        const std::size_t count = train.row_count();
        const Cohorts& given = train.sampling().cohorts;
        std::vector<Cohort> cohorts;
        for (const std::string& name :
             halves_ ? std::vector<std::string>{"first half", "second half"} : given.names) {
            cohorts.push_back({.name = name, .rows = {}});
        }
        for (std::size_t row = 0; row < count; ++row) {
            cohorts[halves_ ? 2 * row / count : given.of_row(row)].rows.push_back(row);
        }
        std::erase_if(cohorts, [&](const Cohort& cohort) {
            if (cohort.name.empty()) {
                context.notice(fmt::format("Rows that belong to no group were left out: {}.",
                                           cohort.rows.size()));
            } else if (cohort.rows.size() < fewest_rows) {
                context.notice(fmt::format("A group was left out, as it has only {} of the {} rows "
                                           "that a comparison takes.",
                                           cohort.rows.size(), fewest_rows));
            }
            return cohort.name.empty() || cohort.rows.size() < fewest_rows;
        });
        if (cohorts.size() < 2) {
            throw Skipped(fmt::format("it needs two groups of at least {} rows", fewest_rows));
        }
        return cohorts;
    }

    /// In a dense network the bias of an estimate depends on the number of rows. Between groups of
    /// one size it cancels.
    void test(std::vector<Cohort>& cohorts, const DataView& data, Context& context) const {
        const Samples& train = *data.train;
        const auto test_each = [&] {
            for (Cohort& cohort : cohorts) {
                cohort.tests =
                    test_pairs(*train.subset(arma::uvec(cohort.rows)), data.axes, context);
                cohort.found = discover(cohort.tests, rate_);
            }
        };
        test_each();
        std::size_t fewest = train.row_count();
        std::size_t most = 0;
        bool is_too_dense = false;
        for (const Cohort& cohort : cohorts) {
            fewest = std::min(fewest, cohort.rows.size());
            most = std::max(most, cohort.rows.size());
            is_too_dense = is_too_dense || cohort.tests.is_too_dense;
        }
        if (!is_too_dense) {
            return;
        }
        const bool is_uneven = 4 * most > 5 * fewest;
        context.notice(fmt::format(
            "The network is dense, and a group has fewer than two rows for each variable. So there "
            "are no intervals{}.",
            is_uneven ? fmt::format(", and {} rows of each group are compared", fewest) : ""));
        if (is_uneven) {
            for (Cohort& cohort : cohorts) {
                for (std::size_t i = 0; i < fewest; ++i) {
                    cohort.rows[i] = cohort.rows[i * cohort.rows.size() / fewest];
                }
                cohort.rows.resize(fewest);
            }
            test_each();
        }
    }

    static std::string verdict_on(const Table& table, std::size_t found,
                                  const network::Measure& measure) {
        if (found == 0) {
            return "No link was found to differ between the groups. A link that shows in one group "
                   "only need not differ.";
        }
        const auto text = [&](const char* column) { return table.at(0, column).text(); };
        const double false_count =
            table.at(found - 1, "q_value").number() * static_cast<double>(found);
        return fmt::format(
            "{} between the groups; {}. The clearest: {} with {} has a {} of {:+.2f} "
            "in \"{}\" and {:+.2f} in \"{}\".",
            found == 1 ? "1 link differs" : fmt::format("{} links differ", found),
            false_count_words(false_count), text("variable_1"), text("variable_2"), measure.label,
            table.at(0, "estimate_1").number(), text("group_1"), table.at(0, "estimate_2").number(),
            text("group_2"));
    }

    [[nodiscard]] std::string limit_of(const std::vector<Contrast>& contrasts) const {
        double least = arma::datum::inf;
        for (const Contrast& contrast : contrasts) {
            least = std::min(least, discover(contrast.tests, rate_).weakest_visible);
        }
        return std::isinf(least)
                   ? "These rows are too few to show any but the largest differences."
                   : fmt::format("The smallest difference that this much data could have shown is "
                                 "about {:.2g}{}.",
                                 least,
                                 contrasts.size() > 1 ? ", and more with a smaller group" : "");
    }

    [[nodiscard]] std::vector<Figure> figures_of(const std::vector<Cohort>& cohorts,
                                                 const std::vector<Contrast>& contrasts,
                                                 const std::vector<std::string>& names,
                                                 const std::vector<std::string>& groups,
                                                 const network::Measure& measure) const {
        using Titled = std::vector<std::pair<std::string, std::vector<Edge>>>;
        Titled networks;
        Titled differences;
        std::vector<Edge> all;
        for (const Cohort& cohort : cohorts) {
            networks.emplace_back(cohort.name, cohort.found.edges);
            all.insert(all.end(), cohort.found.edges.begin(), cohort.found.edges.end());
        }
        for (const auto& [one, other, tests] : contrasts) {
            if (const std::vector<Edge> edges = discover(tests, rate_).edges; !edges.empty()) {
                differences.emplace_back(fmt::format("{} less {}", one->name, other->name), edges);
                all.insert(all.end(), edges.begin(), edges.end());
            }
        }
        if (all.empty()) {
            return {};
        }
        const network::Drawing drawing(all, names, groups);
        std::vector<Figure> figures{
            {.name = "group_networks",
             .title = "The network of each group",
             .caption = fmt::format("The links found in each group, in one layout. A line's width "
                                    "is the size of the estimated {}. A larger group shows weaker "
                                    "links, so a line that one panel lacks is no difference. {}",
                                    measure.label, drawing.caption())},
            {.name = "differences",
             .title = "Links that differ between the groups",
             .caption = fmt::format("A line's width is the size of the difference in the {}. A "
                                    "positive link is higher in the group that is named first.",
                                    measure.label)}};
        for (std::size_t i = 0; i < figures.size(); ++i) {
            for (const auto& [title, edges] : i == 0 ? networks : differences) {
                figures[i].panels.emplace_back(drawing.panel(edges)).title = title;
            }
        }
        figures.resize(differences.empty() ? 1 : 2);
        return figures;
    }

    double rate_ = 0.1;
    bool halves_ = false;
    std::vector<std::string> groups_;
};

} // namespace
} // namespace ebmlab::significance

EBMLAB_PLUGIN(ebmlab::significance::GroupDifferences, "group_differences");
