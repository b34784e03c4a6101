#pragma once

#include <ebmlab/state.hpp>

// Densities proportional to exp(-E(x)) over real variables. Everywhere `rows` is M x N.
namespace ebmlab {

/// A state, or a true law, whose log-density has a known gradient.
struct Score {
    static constexpr Capability capability{"ebmlab.score/1", "a model with a score"};
    virtual ~Score() = default;

    /// -dE/dx at each row: M x N.
    [[nodiscard]] virtual arma::mat score(const arma::mat& rows) const = 0;
};

/// Provided by a source whose Truth::law inherits Score.
struct TrueScore {
    static constexpr Capability capability{"ebmlab.true_score/1",
                                           "the true score (a synthetic source, untransformed)"};
};

/// An energy and its derivatives by x, with one entry or row per sample.
struct EnergyTerms {
    /// E, up to a constant.
    arma::vec energy;
    /// -dE/dx.
    arma::mat score;
    /// The sum over variables of the second derivatives of E.
    arma::vec laplacian;

    /// The score-matching loss of each sample: |score|^2 / 2 - laplacian.
    [[nodiscard]] arma::vec losses() const {
        return (0.5 * arma::sum(arma::square(score), 1)) - laplacian;
    }
};

/// A state with a twice differentiable energy.
struct SmoothEnergy : Score {
    static constexpr Capability capability{"ebmlab.smooth_energy/1",
                                           "a model with a smooth energy over real variables"};

    [[nodiscard]] virtual EnergyTerms terms(const arma::mat& rows) const = 0;
    [[nodiscard]] arma::mat score(const arma::mat& rows) const override {
        return terms(rows).score;
    }
};

/// The derivatives of a SmoothEnergy by the P entries of Parameters, in their order. Both halves of
/// a symmetric matrix get the same derivative: that of a lone entry of (J + J') / 2.
struct EnergyDerivatives : SmoothEnergy {
    static constexpr Capability capability{"ebmlab.energy_derivatives/1",
                                           "a model whose score has parameter derivatives"};

    struct Loss {
        double value = 0.0;
        arma::vec gradient;
    };

    /// The gradient of the sum of all entries of terms(rows), each times its entry of `weights`.
    [[nodiscard]] virtual arma::vec pullback(const arma::mat& rows,
                                             const EnergyTerms& weights) const = 0;
    /// The tangent features, P x MN: column s N + i is the gradient of the score of variable i at
    /// row s.
    [[nodiscard]] virtual arma::mat tangent_features(const arma::mat& rows) const = 0;
    /// The state with the energy E + shift . dE/d(parameters), which Model::load() can read back.
    /// When that is no model, gives the nearest one or throws std::domain_error, saying why.
    [[nodiscard]] virtual SharedState linearised(const arma::vec& shift) const = 0;

    /// The sum of EnergyTerms::losses(), with its gradient. Override it to save a pass.
    [[nodiscard]] virtual Loss matching_loss(const arma::mat& rows) const {
        EnergyTerms weights = terms(rows);
        const double value = arma::accu(weights.losses());
        weights.energy.zeros();
        weights.laplacian.fill(-1.0);
        return {.value = value, .gradient = pullback(rows, weights)};
    }
};

} // namespace ebmlab
