#pragma once

#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/objective.hpp>

namespace ebmlab {

/// A Model with a state for every pairwise energy, so that a trainer can fit the energy directly.
struct PairwiseModel {
    static constexpr Capability capability{
        "ebmlab.pairwise_model/1", "a binary model that is set by its couplings and fields"};
    virtual ~PairwiseModel() = default;

    /// False when the fields are held at zero.
    [[nodiscard]] virtual bool has_fields() const = 0;
    /// `objective` is what the energy was fitted to.
    [[nodiscard]] virtual SharedState from_energy(PairwiseEnergy energy,
                                                  const Objective& objective) const = 0;
};

} // namespace ebmlab
