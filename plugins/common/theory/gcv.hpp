#pragma once

#include "common/gaussian/paper.hpp"
#include "common/gaussian/surrogate.hpp"

#include <ebmlab/metric.hpp>

namespace ebmlab::theory {

/// Generalised cross-validation of a precision K, per variable and in the model's units.
struct Gcv {
    /// tr(K C_test) / N. Infinite when the training energy reaches M/N, the pole of the relation.
    double test_energy;
    double log_determinant;
};

/// A metric that estimates a test figure from the training rows alone.
class GcvMetric : public Metric, public gaussian::SurrogateOptions {
public:
    void refine(Traits& traits) const final;

protected:
    template <class P> static void describe_gcv(Spec<P>& spec) {
        gaussian::describe_surrogate(spec);
        spec.cite(fmt::format("{}, Eq. 9", gaussian::overfitting_paper));
    }

    /// Tells the user when the relation is only approximate for this fit.
    [[nodiscard]] Gcv estimate(const Fit& fit, Context& context) const;
};

} // namespace ebmlab::theory
