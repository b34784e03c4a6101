#include "common/sparse/recovery.hpp"

namespace {

class EdgeRecall final : public ebmlab::sparse::ClaimedEdgeMetric {
public:
    static void describe(ebmlab::Spec<EdgeRecall>& spec) {
        spec.summary("The share of the true edges that are found.");
        describe_claims(spec);
    }

private:
    [[nodiscard]] double score(const ebmlab::sparse::Confusion& counts) const override {
        return counts.hits / (counts.hits + counts.misses);
    }
};

} // namespace

EBMLAB_PLUGIN(EdgeRecall, "edge_recall");
