#include "common/sparse/recovery.hpp"

#include "common/network/strengths.hpp"

namespace ebmlab::sparse {

std::vector<Pair> pairs_of(const Fit& fit) {
    if (!fit.truth || !fit.truth->edges) {
        throw Skipped(fmt::format("it needs {}", TrueEdges::capability.meaning));
    }
    const arma::mat strengths = network::strengths_of(fit);
    const arma::mat& edges = *fit.truth->edges;
    std::vector<Pair> pairs;
    for (std::size_t j = 0; j < strengths.n_cols; ++j) {
        for (std::size_t i = 0; i < j; ++i) {
            pairs.push_back({.strength = std::abs(strengths(i, j)), .is_edge = edges(i, j) != 0.0});
        }
    }
    if (std::ranges::none_of(pairs, &Pair::is_edge)) {
        throw Skipped("the true network has no edges");
    }
    return pairs;
}

Measurement ClaimedEdgeMetric::measure(const Fit& fit, Context& context) const {
    Confusion counts;
    for (const Pair& pair : pairs_of(fit)) {
        if (pair.strength > threshold_) {
            ++(pair.is_edge ? counts.hits : counts.false_alarms);
        } else {
            ++(pair.is_edge ? counts.misses : counts.rejections);
        }
    }
    if (threshold_ == 0.0 && counts.misses + counts.rejections == 0.0) {
        context.notice("A fit without zero couplings claims every edge. Give the edge metrics a "
                       "`threshold`, or compare rankings with `edge_auprc`.");
    }
    return Measurement::number(score(counts));
}

} // namespace ebmlab::sparse
