#pragma once

#include <ebmlab/capabilities/score.hpp>
#include <ebmlab/context.hpp>

namespace ebmlab::score {

/// The side of the largest matrix to decompose unless the user allows more.
inline constexpr std::size_t default_max_size = 4096;

/// The smaller of two matrices of the tangent features F, which share their nonzero eigenvalues:
/// F F' / M is P x P, and in sample space the kernel F' F / M is MN x MN.
struct TangentPlan {
    TangentPlan(const State& state, const arma::mat& rows);

    [[nodiscard]] std::size_t size() const { return in_samples ? sample_count : parameter_count; }
    [[nodiscard]] double bytes() const;
    /// Why the matrix is refused, with the estimate and the remedy; empty within the limit.
    [[nodiscard]] std::string refusal(std::size_t max_size) const;

    std::size_t parameter_count;
    /// MN.
    std::size_t sample_count;
    bool in_samples;
};

/// The nonzero eigenvalues of both matrices, and maybe some zeros, in descending order.
arma::vec tangent_spectrum(const State& state, const arma::mat& rows, Context& context);

/// Gradient flow of the score-matching loss of a state that is linearised in its parameters.
/// One eigendecomposition serves all times and ridges.
class TangentFlow {
public:
    TangentFlow(const State& state, const arma::mat& rows, Context& context);

    /// The change of the parameters after `time`, under the penalty ridge |change|^2 / 2.
    [[nodiscard]] arma::vec shift(double time, double ridge) const;

private:
    /// b, the gradient of the loss at the start.
    arma::vec gradient_;
    arma::vec values_;
    arma::mat vectors_;
    /// b, or in sample space F' b / M, in the basis of the eigenvectors.
    arma::vec drive_;
    /// Kept in sample space only.
    arma::mat features_;
};

} // namespace ebmlab::score
