#include "common/gaussian/correctors.hpp"

namespace ebmlab {
namespace {

/// The sum of the eigenvalues' sizes, which for a precision is its trace.
class Trace final : public Penalty, public SpectralPenalty, public AffineForce {
public:
    explicit Trace(double lambda) : lambda_(lambda) {}
    static gaussian::Flow flow(double lambda) { return gaussian::Flow::spectral_l1(lambda); }

    [[nodiscard]] double value(const arma::mat& couplings) const override {
        return lambda_ * arma::trace(couplings);
    }
    [[nodiscard]] arma::mat gradient(const arma::mat& couplings) const override {
        return lambda_ * arma::eye(arma::size(couplings));
    }
    [[nodiscard]] Tangent force(double /*eigenvalue*/) const override {
        return {.value = lambda_, .slope = 0.0};
    }

private:
    double lambda_;
};

class SpectralL1 final : public gaussian::PenaltyOrShrinkage<Trace> {
public:
    static void describe(Spec<SpectralL1>& spec) {
        spec.summary("Penalises the trace of the couplings, which adds lambda to each eigenvalue "
                     "of the covariance.");
        describe_strength(spec);
        spec.needs<GaussianLaw>("the trace measures the size of couplings only when they are "
                                "positive definite; l2 suits other models");
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::SpectralL1, "spectral_l1");
