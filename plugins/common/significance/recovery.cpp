#include "common/significance/recovery.hpp"

namespace ebmlab::significance {

void add_recovery(Findings& findings, const std::string& name, const PairTests& tests,
                  const Discoveries& found, const arma::mat& true_edges) {
    std::vector<network::Edge> ranked;
    double truths = 0.0;
    for (std::size_t second = 1; second < tests.width; ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            truths += true_edges.at(first, second) != 0.0 ? 1.0 : 0.0;
        }
    }
    tests.for_each_listed([&](const ListedPair& pair) {
        if (!std::isnan(pair.z)) {
            ranked.push_back({pair.first, pair.second, pair.z});
        }
    });
    if (truths == 0.0 || ranked.empty()) {
        return;
    }
    network::sort_by_strength(ranked);

    Table curve({"edges", "q_value", "precision", "recall"});
    std::size_t taken = 0;
    double hits = 0.0;
    double found_hits = 0.0;
    double area = 0.0;
    for (const network::Edge& edge : ranked) {
        ++taken;
        if (true_edges.at(edge.first, edge.second) != 0.0) {
            const double precision = ++hits / static_cast<double>(taken);
            area += precision / truths;
            found_hits = taken <= found.edges.size() ? hits : found_hits;
            curve.add_row(
                {taken, tests.at(edge.first, edge.second).q_value, precision, hits / truths});
        }
    }

    Panel panel{.x = {.label = "recall: the share of true links found", .min = 0.0, .max = 1.02},
                .y = {.label = "precision: the share of found links that are true",
                      .min = 0.0,
                      .max = 1.02}};
    panel.series = {{.label = "pairs in order of their evidence",
                     .x = curve.numbers("recall"),
                     .y = curve.numbers("precision")}};
    std::string text = fmt::format("none of its {:.0f} links was found (recall 0)", truths);
    if (!found.edges.empty()) {
        const double precision = found_hits / static_cast<double>(found.edges.size());
        text = fmt::format("{:.0f} of the {} links found are true (precision {:.2f}), of {:.0f} "
                           "true links in all (recall {:.2f})",
                           found_hits, found.edges.size(), precision, truths, found_hits / truths);
        panel.series.push_back({.label = "the links found",
                                .style = Style::marks,
                                .x = {found_hits / truths},
                                .y = {precision}});
    }
    findings.statements.push_back(
        fmt::format("Against the true network, {}. The area under the curve of precision and "
                    "recall is {:.2f}.",
                    text, area));
    findings.figures.push_back(
        {.name = name,
         .title = "Recovery of the true network",
         .caption = "Going right takes in pairs with weaker and weaker evidence. A perfect ranking "
                    "stays at the top until it reaches the right edge.",
         .panels = {std::move(panel)}});
    findings.tables.push_back({.name = name, .table = std::move(curve)});
}

} // namespace ebmlab::significance
