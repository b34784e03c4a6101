#pragma once

#include "ladder/population.hpp"

#include <ebmlab/toolkit/ladder.hpp>

namespace ebmlab::toolkit {

/// Straight legs from independent units, through the rungs of a ladder, to an energy.
class Path {
public:
    /// Measures the path with chains of its own, so that the steps of later chains do not depend on
    /// those chains. The energy and the rungs must outlive it.
    Path(EnergyRef energy, const AnnealingOptions& options, const Random& random, Context& context);

    /// The sum of the distances along it.
    [[nodiscard]] double length() const { return length_; }
    /// log Z of the independent units.
    [[nodiscard]] double base_log_z() const { return base_log_z_; }
    /// The chains that measured it, at its end.
    [[nodiscard]] Population& scouts() { return scouts_; }

    /// New chains, carried to the energy in steps of equal length. Their weights are not yet equal.
    [[nodiscard]] Population climb(std::size_t chains, std::size_t steps, const Random& random,
                                   Context& context) const;
    /// Carries chains that follow the energy down to the independent units.
    void descend(Population& population, std::size_t steps, Context& context) const;

private:
    /// A pairwise log-weight is linear along a leg, so a step weighs the chains once and not twice.
    void climb_by_slopes(Population& population, std::size_t steps, Context& context) const;
    /// Corner 0 is the base, and the last is the energy.
    [[nodiscard]] EnergyRef corner(std::size_t index) const;
    /// The law at a position between 0 and the number of legs. `room` is overwritten.
    [[nodiscard]] Law law_at(double position, Energy& room, const Context& context) const;
    /// The position after `step` of `steps`.
    [[nodiscard]] double position_of(std::size_t step, std::size_t steps) const;

    EnergyRef energy_;
    const Rungs* rungs_;
    Energy base_;
    Population scouts_;
    double base_log_z_ = 0.0;
    double length_ = 0.0;
    /// The effort due up to each of some evenly spaced positions.
    std::vector<double> marks_{0.0};
};

} // namespace ebmlab::toolkit
