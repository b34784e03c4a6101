#include "common/sparse/recovery.hpp"

namespace {

class EdgeF1 final : public ebmlab::sparse::ClaimedEdgeMetric {
public:
    static void describe(ebmlab::Spec<EdgeF1>& spec) {
        spec.summary("The harmonic mean of the edges' precision and recall.");
        describe_claims(spec);
    }

private:
    [[nodiscard]] double score(const ebmlab::sparse::Confusion& counts) const override {
        return 2.0 * counts.hits / ((2.0 * counts.hits) + counts.false_alarms + counts.misses);
    }
};

} // namespace

EBMLAB_PLUGIN(EdgeF1, "edge_f1");
