#pragma once

#include "common/theory/paper.hpp"

#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/metric.hpp>

namespace ebmlab::theory {

/// Generalised cross-validation of a precision K, per variable and in the model's units.
struct Gcv {
    /// tr(K C_test) / N. Infinite when the training energy reaches M/N, the pole of the relation.
    double test_energy;
    double log_determinant;
};

/// A metric that estimates a test figure from the training rows alone.
class GcvMetric : public Metric {
public:
    void refine(Traits& traits) const final;

protected:
    template <class P> static void describe_gcv(Spec<P>& spec) {
        spec.param("surrogate", &GcvMetric::surrogate_,
                   "For a Boltzmann machine, mean_field_bm: its flow on the same rows is measured "
                   "in place of the checkpoint, at the same time.")
            .template providing<PrecisionModel>();
        spec.cite(fmt::format("{}, Eq. 9", overfitting_paper));
    }

    /// Tells the user when the relation is only approximate for this fit.
    [[nodiscard]] Gcv estimate(const Fit& fit, Context& context) const;

private:
    Use<Model> surrogate_{};
};

} // namespace ebmlab::theory
