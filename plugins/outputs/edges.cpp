#include "common/network/drawing.hpp"
#include "common/network/graphml.hpp"
#include "common/network/node_groups.hpp"
#include "common/significance/centrality.hpp"
#include "common/significance/recovery.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/output.hpp>

#include <fmt/format.h>
#include <span>

namespace ebmlab {
namespace {

using network::Edge;
using significance::Discoveries;
using significance::PairTests;

constexpr std::array test_columns{"estimate", "low", "high", "p_value", "q_value"};

std::vector<Cell> test_cells(const significance::PairTest& test) {
    return {test.estimate, test.low, test.high, significance::p_value_of(test.z), test.q_value};
}

/// With the plain correlation beside each strength, which shows what conditioning removed.
Table edge_table(const std::vector<Edge>& edges, const Samples& train, const std::string& column,
                 const std::optional<PairTests>& tests) {
    const std::vector<std::string>& names = train.variables().names;
    const arma::vec& variances = train.moments()->variances();
    const Symmetric& covariance = train.moments()->form();
    std::vector<std::string> columns{"rank", "variable_1", "variable_2", column,
                                     "sample_correlation"};
    columns.insert(columns.end(), test_columns.begin(), test_columns.end());
    Table table(std::move(columns));
    for (const auto& [first, second, strength] : edges) {
        const double spread = std::sqrt(variances[first]) * std::sqrt(variances[second]);
        const bool has_correlation =
            spread > 0.0 && train.variables().domain != Domain::categorical;
        std::vector<Cell> cells =
            test_cells(tests ? tests->at(first, second) : significance::PairTest{});
        cells.insert(
            cells.begin(),
            {table.size() + 1, names[first], names[second], strength,
             has_correlation ? Cell(covariance.block({first}, {second})[0] / spread) : Cell()});
        table.add_row(cells);
    }
    return table;
}

std::vector<std::string> verdict_on(const Discoveries& found, const Samples& train,
                                    const network::Measure& measure) {
    const std::vector<std::string>& names = train.variables().names;
    std::vector<std::string> pairs;
    for (const Edge& edge :
         std::span(found.edges).first(std::min<std::size_t>(found.edges.size(), 3))) {
        pairs.push_back(fmt::format("{} with {} ({:+#.2g})", names[edge.first], names[edge.second],
                                    edge.strength));
    }
    const std::string strongest =
        fmt::format("The strongest, by {}: {}.", measure.label, fmt::join(pairs, "; "));
    if (std::isinf(train.count())) {
        return {pairs.empty() ? "No pair is linked directly."
                              : fmt::format("{} of the {} pairs are linked directly. {}",
                                            found.edges.size(), found.tested, strongest)};
    }
    const std::string limit =
        std::isinf(found.weakest_visible)
            ? "These rows are too few to show a link of any strength."
            : fmt::format("The weakest link that this much data could have shown has a {} of about "
                          "{:.2g}; weaker ones may well exist.",
                          measure.label, found.weakest_visible);
    if (pairs.empty()) {
        return {fmt::format("No direct link was found among the {} pairs tested.", found.tested),
                limit};
    }
    return {fmt::format(
                "{} found among the {} pairs tested; {}. {}",
                found.edges.size() == 1 ? "1 direct link was"
                                        : fmt::format("{} direct links were", found.edges.size()),
                found.tested, significance::false_count_words(found.false_count), strongest),
            limit};
}

class EdgesOutput final : public Output {
public:
    static void describe(Spec<EdgesOutput>& spec) {
        spec.summary("Tests which pairs are linked directly, lists them with their strength "
                     "(partial correlation, J for binary variables, or a norm for categories), and "
                     "draws the network.");
        spec.cite("Liu (2013), Gaussian graphical model estimation with false discovery rate "
                  "control, Annals of Statistics 41");
        spec.cite("Benjamini and Hochberg (1995), Controlling the false discovery rate, Journal of "
                  "the Royal Statistical Society B 57");
        spec.param("q", &EdgesOutput::rate_,
                   "The false discovery rate: the share of the found edges that may be false.")
            .above(0.0)
            .below(1.0);
        spec.param("limit", &EdgesOutput::limit_,
                   "The most pairs to write. Unless given, all pairs of up to 1000 variables, and "
                   "of more the found edges and the 20,000 strongest pairs.")
            .at_least(1);
        spec.param("drawn", &EdgesOutput::drawn_, "The most found edges to draw, strongest first.");
        spec.param("groups", &EdgesOutput::groups_, network::node_groups_help);
        spec.param("nodes", &EdgesOutput::writes_nodes_,
                   "Also write nodes.csv, with how central each variable is, stability.csv, "
                   "network.graphml, and with a true network recovery.csv.");
        spec.needs<Couplings>().accepts(RowFeatures::all);
    }

    [[nodiscard]] Findings write(const RunView& run, Context& context) const override {
        const Samples& train = run.fit.train();
        const std::vector<std::string> groups =
            network::node_groups(train.variables().names, groups_);
        const network::Measure measure = network::measure_of(run.fit);
        const network::Strengths strengths(run.fit);
        std::optional<PairTests> tests;
        try {
            tests = significance::test_pairs(run.fit, rate_, context);
        } catch (const Skipped& reason) {
            context.notice(fmt::format("The edges could not be tested: {}.", reason.what()));
        }
        const Discoveries found = tests ? significance::discover(*tests, rate_) : Discoveries{};

        Findings findings;
        findings.tables.push_back(
            {.table = edge_table(listed(strengths, train.width(), found, context), train,
                                 measure.column, tests)});
        if (!tests) {
            return findings;
        }
        findings.statements = verdict_on(found, train, measure);
        if (tests->is_too_dense) {
            findings.statements.emplace_back(
                "There are no intervals: the network is dense, and that takes two rows for each "
                "variable. A link found here is one that remains when the strongest neighbours of "
                "its two variables are held fixed.");
        }
        if (!found.edges.empty()) {
            show(findings, found, train, measure, groups);
        }
        if (writes_nodes_) {
            add_nodes(findings, run.fit, *tests, found, groups, context);
        }
        if (writes_nodes_ && run.fit.truth && run.fit.truth->edges) {
            significance::add_recovery(findings, "recovery", *tests, found, *run.fit.truth->edges);
        }
        return findings;
    }

private:
    /// The found edges and then the other pairs, all with the model's strengths.
    std::vector<Edge> listed(const network::Strengths& strengths, std::size_t width,
                             const Discoveries& found, Context& context) const {
        const std::size_t pairs = network::pair_count(width);
        std::vector<Edge> edges;
        std::vector<std::size_t> places;
        for (const auto& [first, second, estimate] : found.edges) {
            edges.push_back({first, second, strengths.at(first, second)});
            places.push_back(significance::place_of(first, second));
        }
        std::ranges::sort(places);
        const std::size_t wanted = std::min(pairs, limit_.value_or(network::usual_limit(width)));
        constexpr double bytes_per_row = 700.0;
        context.require_memory(bytes_per_row * static_cast<double>(std::max(wanted, edges.size())),
                               "the list of edges");
        for (const Edge& edge : strengths.strongest(wanted, context)) {
            if (!std::ranges::binary_search(places,
                                            significance::place_of(edge.first, edge.second))) {
                edges.push_back(edge);
            }
        }
        edges.resize(std::min(edges.size(), limit_.value_or(pairs)));
        if (edges.size() < pairs) {
            context.notice(fmt::format("The edge list holds the {} strongest of {} pairs; raise "
                                       "its `limit` for more.",
                                       edges.size(), pairs));
        }
        return edges;
    }

    void show(Findings& findings, const Discoveries& found, const Samples& train,
              const network::Measure& measure, const std::vector<std::string>& groups) const {
        NamedTable& table = findings.tables.front();
        table.title = "Strongest direct links found";
        const bool has_intervals = train.variables().domain != Domain::categorical;
        table.caption = fmt::format(
            "{} `{}` is the model's value, which is shrunk to predict well. `estimate` is {}. Of "
            "all links up to a `q_value`, that share may be false. {}None says which variable "
            "causes which.",
            measure.explanation, measure.column,
            has_intervals ? "not shrunk, and `low` and `high` bound it with 95% confidence"
                          : "the V, which has no interval",
            has_intervals ? "The sample correlation is the ordinary one, which also counts links "
                            "through other variables. "
                          : "");
        table.shown_rows = std::min<std::size_t>(found.edges.size(), 15);

        std::vector<Edge> edges = found.edges;
        edges.resize(std::min(edges.size(), drawn_));
        if (edges.empty()) {
            return;
        }
        const network::Drawing drawing(edges, train.variables().names, groups);
        findings.figures.push_back(
            {.name = "network",
             .title = "Network of the direct links found",
             .caption = fmt::format(
                 "{} {} found at a false discovery rate of {:g}. A line's width is the size of the "
                 "estimated {}. {}",
                 edges.size() < found.edges.size()
                     ? fmt::format("The {} strongest of the", edges.size())
                     : "The",
                 found.edges.size() == 1 ? "one link" : fmt::format("{} links", found.edges.size()),
                 rate_, measure.label, drawing.caption()),
             .panels = {drawing.panel(edges)}});
    }

    static void add_nodes(Findings& findings, const Fit& fit, const PairTests& tests,
                          const Discoveries& found, const std::vector<std::string>& groups,
                          Context& context) {
        const std::array measures = significance::centralities(fit, tests, found, context);
        std::vector<std::string> columns{"variable", "group", "links"};
        Table stability({"measure", "stability"});
        for (const significance::Centrality& measure : measures) {
            columns.insert(columns.end(), {measure.name, measure.name + "_error"});
            stability.add_row({measure.name, measure.stability});
        }
        std::vector<std::size_t> links(tests.width);
        Table attributes(std::vector<std::string>(test_columns.begin(), test_columns.end()));
        for (const Edge& edge : found.edges) {
            ++links[edge.first];
            ++links[edge.second];
            attributes.add_row(test_cells(tests.at(edge.first, edge.second)));
        }
        Table nodes(std::move(columns));
        for (std::size_t i = 0; i < tests.width; ++i) {
            std::vector<Cell> cells{fit.train().variables().names[i], groups[i], links[i]};
            for (const significance::Centrality& measure : measures) {
                cells.insert(cells.end(), {measure.values[i], measure.errors[i]});
            }
            nodes.add_row(cells);
        }
        findings.documents.push_back({.name = "network.graphml",
                                      .text = network::graphml_of(nodes, found.edges, attributes)});
        findings.tables.push_back(
            {.name = "nodes",
             .table = std::move(nodes),
             .title = found.edges.empty() ? "" : "How central each variable is",
             .caption = "Strength adds up the sizes of a variable's found links, and expected "
                        "influence adds them with their signs. Predictability is the share of its "
                        "variance that the model predicts from the others.",
             .shown_rows = 25});
        findings.tables.push_back(
            {.name = "stability",
             .table = std::move(stability),
             .title = found.edges.empty() ? "" : "How stable the order of the variables is",
             .caption = "The share of the rows that can be dropped while a measure keeps much the "
                        "same order. Above 0.5 is good. Below 0.25, do not rank variables by it."});
    }

    double rate_ = 0.1;
    std::optional<std::size_t> limit_;
    std::size_t drawn_ = 5000;
    std::vector<std::string> groups_;
    bool writes_nodes_ = false;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::EdgesOutput, "edges");
