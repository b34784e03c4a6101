#pragma once

#include <ebmlab/capabilities/spectral.hpp>

namespace ebmlab::gaussian {

/// The gradient flow of one eigenvalue k of the precision, along an eigenvector of the covariance
/// with eigenvalue c: dk/dt = 1/k - c - force(k). Penalties must be convex.
class Flow {
public:
    /// Without a penalty.
    Flow() = default;
    /// Under the objective's penalties, each of which must be a SpectralPenalty.
    Flow(const Objective& objective, PrecisionModel::Convention convention);
    /// force = lambda k.
    static Flow l2(double lambda);
    /// force = lambda.
    static Flow spectral_l1(double lambda);

    /// k at `time`, which may be infinite, from k = `start`, with its derivative by c.
    [[nodiscard]] Tangent at(double c, double start, double time) const;
    /// The fixed point, with its derivative by c. Infinite when k grows without bound.
    [[nodiscard]] Tangent end(double c) const;

    /// at() for each of the objective's corrected eigenvalues. `starts` holds one value for all
    /// modes or one for each; only the first makes k a function of c.
    [[nodiscard]] Modes modes(const Objective& objective, const arma::vec& starts,
                              double time) const;

private:
    /// The speed dk/dt as a function of k.
    [[nodiscard]] SpectralFunction speed(double c) const;

    /// The affine penalties add up to force = constant + stiffness * k.
    double constant_ = 0.0;
    double stiffness_ = 0.0;
    /// The force of each other penalty.
    std::vector<SpectralFunction> curved_;
};

} // namespace ebmlab::gaussian
