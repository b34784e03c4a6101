#pragma once

#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/metric.hpp>

namespace ebmlab::rbm {

/// The most modes that a checkpoint keeps directions for.
inline constexpr std::size_t most_modes = 16;

/// The singular value decomposition of a checkpoint's weights, strongest mode first.
struct WeightModes {
    arma::vec values;
    /// The left singular vectors of up to `most_modes` modes, each with its largest entry positive.
    arma::mat directions;
};

/// Where training has put the units, in their own coding.
struct Centre {
    arma::vec visible;
    arma::vec hidden;
};

// Each of these is computed once per checkpoint.

const WeightModes& weight_modes(const State& state);
/// The means of the units over the training rows.
const Centre& centre_of(const Fit& fit);
/// The singular values of sqrt(Dv) W sqrt(Dh), where D holds the variances of units with the
/// centre's means. A mode turns critical at 1.
const arma::vec& scaled_singular_values(const Fit& fit);

/// The leading principal components of the training rows, one per column, strongest first.
arma::mat principal_components(const Samples& samples, std::size_t count);
/// |u'e| for each kept mode u (rows) and each principal component e (columns).
arma::mat component_overlaps(const Fit& fit);

/// Whether two sets of independent rows have the same mean and spread along every kept mode,
/// within their sampling error.
bool agree_along_modes(const State& state, const arma::mat& one, const arma::mat& other);

/// A metric with one value for each of the strongest modes.
class ModeMetric : public Metric {
protected:
    template <class P> static void describe_modes(Spec<P>& spec, double limit = most_modes) {
        spec.param("modes", &ModeMetric::modes_, "How many of the strongest modes to report.")
            .at_least(1)
            .at_most(limit);
        spec.template needs<Bipartite>();
    }

    [[nodiscard]] Measurement leading(const arma::vec& values, const arma::vec& errors = {}) const;

private:
    std::size_t modes_ = 5;
};

} // namespace ebmlab::rbm
