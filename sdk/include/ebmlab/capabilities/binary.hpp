#pragma once

#include <ebmlab/state.hpp>

#include <cstdint>

// The energies that Markov chain samplers work on. Rows that cross Sampler and LikelihoodGradient
// are always -1/+1, whatever coding an energy has inside.
namespace ebmlab {

/// p(s) is proportional to exp(s'Js/2 + h's), for s in {-1, +1}^N.
struct PairwiseEnergy {
    /// J: N x N and symmetric, with a zero diagonal.
    arma::mat couplings;
    /// h: N.
    arma::vec fields;
};

/// `binary` is 0/1 and `spin` is -1/+1.
enum class VisibleUnits : std::uint8_t { binary, spin };
/// `binary` is 0/1.
enum class HiddenUnits : std::uint8_t { binary, gaussian };

/// p(v, h) is proportional to exp(v'Wh + b'v + c'h). A Gaussian hidden unit adds the factor
/// exp(-h^2 / (2 variance)), so Z includes sqrt(2 pi variance) for each.
struct BipartiteEnergy {
    /// W: N x H.
    arma::mat weights;
    /// b: N.
    arma::vec visible_bias;
    /// c: H.
    arma::vec hidden_bias;
    VisibleUnits visible_units = VisibleUnits::binary;
    HiddenUnits hidden_units = HiddenUnits::binary;
    /// Read only for Gaussian hidden units.
    double hidden_variance = 1.0;
};

/// A state whose law is that of a PairwiseEnergy.
struct Pairwise {
    static constexpr Capability capability{"ebmlab.pairwise_energy/1",
                                           "a binary model with a pairwise energy"};
    virtual ~Pairwise() = default;

    [[nodiscard]] virtual const PairwiseEnergy& pairwise_energy() const = 0;
};

/// A state whose law is the visible marginal of a BipartiteEnergy.
struct Bipartite {
    static constexpr Capability capability{"ebmlab.bipartite_energy/1",
                                           "a binary model with a layer of hidden units"};
    virtual ~Bipartite() = default;

    [[nodiscard]] virtual const BipartiteEnergy& bipartite_energy() const = 0;
};

} // namespace ebmlab
