#pragma once

#include <ebmlab/moments.hpp>
#include <ebmlab/state.hpp>

namespace ebmlab {

/// A state with pairwise interactions, in the model's units.
struct Couplings {
    static constexpr Capability capability{"ebmlab.couplings/1", "a model with pairwise couplings"};
    virtual ~Couplings() = default;

    /// N x N: the precision for real variables, J with a zero diagonal for -1/+1 variables, and for
    /// categories the Frobenius norm of each pair's block, without its row and column means.
    [[nodiscard]] virtual const arma::mat& couplings() const = 0;
    /// The fields of -1/+1 variables. Empty for others.
    [[nodiscard]] virtual arma::vec fields() const { return {}; }
};

/// A state that can give parts of its couplings without building them all, as one of a wide table
/// does.
struct CouplingForm {
    static constexpr Capability capability{"ebmlab.coupling_form/1",
                                           "couplings that can be read in blocks"};
    virtual ~CouplingForm() = default;

    [[nodiscard]] virtual const Symmetric& coupling_form() const = 0;
};

/// A state whose mean and covariance are known without sampling.
struct ModelMoments {
    static constexpr Capability capability{"ebmlab.model_moments/1",
                                           "a model whose covariance is known in closed form"};
    virtual ~ModelMoments() = default;

    [[nodiscard]] virtual std::shared_ptr<const Moments> moments() const = 0;
};

} // namespace ebmlab
