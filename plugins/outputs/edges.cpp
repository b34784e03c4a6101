#include "common/network/drawing.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/output.hpp>

#include <fmt/format.h>
#include <span>

namespace ebmlab {
namespace {

using network::Edge;

/// With the plain correlation beside each strength, which shows what conditioning removed.
Table edge_table(const std::vector<Edge>& edges, const Samples& train, const std::string& column) {
    const std::vector<std::string>& names = train.variables().names;
    const arma::mat& covariance = train.moments()->covariance();
    Table table({"rank", "variable_1", "variable_2", column, "sample_correlation"});
    for (const auto& [first, second, strength] : edges) {
        const double spread =
            std::sqrt(covariance(first, first)) * std::sqrt(covariance(second, second));
        table.add_row({table.size() + 1, names[first], names[second], strength,
                       spread > 0.0 ? Cell(covariance(first, second) / spread) : Cell()});
    }
    return table;
}

/// `edges` starts with the strongest, and has no zero.
std::string headline(const std::vector<Edge>& edges, const std::vector<std::string>& names,
                     const network::Measure& measure) {
    std::vector<std::string> pairs;
    for (const Edge& edge : std::span(edges).first(std::min<std::size_t>(edges.size(), 3))) {
        pairs.push_back(fmt::format("{} with {} ({:+#.2g})", names[edge.first], names[edge.second],
                                    edge.strength));
    }
    return fmt::format("The strongest direct links, by {}: {}.", measure.label,
                       fmt::join(pairs, "; "));
}

class EdgesOutput final : public Output {
public:
    static void describe(Spec<EdgesOutput>& spec) {
        spec.summary("Ranks the named pairs by strength (partial correlation, or J for binary "
                     "variables), and draws the strongest as a network.");
        spec.param("limit", &EdgesOutput::limit_, "The most pairs to write.").at_least(1);
        spec.param("drawn", &EdgesOutput::drawn_,
                   "The most pairs to draw, and never more than two per variable.")
            .at_most(200);
        spec.needs<Couplings>();
    }

    [[nodiscard]] Findings write(const RunView& run, Context& context) const override {
        const Samples& train = run.fit.train();
        const network::Measure measure = network::measure_of(run.fit);
        std::vector<Edge> edges = network::strongest_edges(network::strengths_of(run.fit), limit_);
        const std::size_t pairs = network::pair_count(train.width());
        if (edges.size() < pairs) {
            context.notice(fmt::format("The edge list holds the {} strongest of {} pairs; raise "
                                       "its `limit` for more.",
                                       edges.size(), pairs));
        }
        Findings findings;
        findings.tables.push_back(
            {.table = edge_table(edges, train, measure.column),
             .title = "Strongest direct links",
             .caption = measure.explanation +
                        " The sample correlation is the ordinary one, which also counts links "
                        "through other variables. Neither says which variable causes which.",
             .shown_rows = 15});

        edges.resize(std::min({edges.size(), drawn_, 2 * train.width()}));
        std::erase_if(edges, [](const Edge& edge) { return edge.strength == 0.0; });
        if (!edges.empty()) {
            findings.statements = {headline(edges, train.variables().names, measure)};
            findings.figures.push_back(
                {.name = "network",
                 .title = "Network of the strongest direct links",
                 .caption = fmt::format(
                     "The {} strongest of {} pairs. A line's width is the size of the {}, from "
                     "{:.2g} to {:.2g}. Linked variables are placed close together, but distances "
                     "are not measurements. Variables with no link this strong are left out.",
                     edges.size(), pairs, measure.label, std::abs(edges.back().strength),
                     std::abs(edges.front().strength)),
                 .panels = {network::network_panel(edges, train.variables().names)}});
        }
        return findings;
    }

private:
    std::size_t limit_ = 500'000;
    std::size_t drawn_ = 50;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::EdgesOutput, "edges");
