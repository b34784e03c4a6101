#pragma once

#include <ebmlab/capabilities/binary.hpp>

namespace ebmlab::sampling {

/// Refers to an energy of either kind, which must outlive it. Pass an energy or a state for it.
class EnergyRef {
public:
    // NOLINTBEGIN(google-explicit-constructor): a view converts from what it views.
    EnergyRef(const PairwiseEnergy& energy) : pairwise_(&energy) {}
    EnergyRef(const BipartiteEnergy& energy) : bipartite_(&energy) {}
    /// Throws Skipped unless the state is Pairwise or Bipartite.
    EnergyRef(const State& state);
    // NOLINTEND(google-explicit-constructor)

    /// Exactly one of these two is not null.
    [[nodiscard]] const PairwiseEnergy* pairwise() const { return pairwise_; }
    [[nodiscard]] const BipartiteEnergy* bipartite() const { return bipartite_; }
    /// The number of visible units.
    [[nodiscard]] std::size_t width() const;

private:
    const PairwiseEnergy* pairwise_ = nullptr;
    const BipartiteEnergy* bipartite_ = nullptr;
};

/// Throws std::domain_error for parameters that only a diverging training reaches, and for NaN.
void require_bounded(const arma::vec& parameters);

} // namespace ebmlab::sampling
