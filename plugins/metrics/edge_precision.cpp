#include "common/sparse/recovery.hpp"

namespace {

class EdgePrecision final : public ebmlab::sparse::ClaimedEdgeMetric {
public:
    static void describe(ebmlab::Spec<EdgePrecision>& spec) {
        spec.summary("The share of the edges found that are true; 0 when none is found.");
        describe_claims(spec);
    }

private:
    [[nodiscard]] double score(const ebmlab::sparse::Confusion& counts) const override {
        return counts.hits / std::max(1.0, counts.hits + counts.false_alarms);
    }
};

} // namespace

EBMLAB_PLUGIN(EdgePrecision, "edge_precision");
