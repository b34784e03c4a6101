#include "common/gaussian/correctors.hpp"

namespace ebmlab {
namespace {

class SquaredNorm final : public Penalty, public SpectralPenalty, public AffineForce {
public:
    explicit SquaredNorm(double lambda) : lambda_(lambda) {}
    static gaussian::Flow flow(double lambda) { return gaussian::Flow::l2(lambda); }

    [[nodiscard]] double value(const arma::mat& couplings) const override {
        return 0.5 * lambda_ * arma::dot(couplings, couplings);
    }
    [[nodiscard]] arma::mat gradient(const arma::mat& couplings) const override {
        return lambda_ * couplings;
    }
    [[nodiscard]] Tangent force(double eigenvalue) const override {
        return {.value = lambda_ * eigenvalue, .slope = lambda_};
    }

private:
    double lambda_;
};

class L2 final : public gaussian::PenaltyOrShrinkage<SquaredNorm> {
public:
    static void describe(Spec<L2>& spec) {
        spec.summary("Penalises the sum of the squared couplings or weights: ridge, or weight "
                     "decay.");
        describe_strength(spec);
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::L2, "l2");
