#include "ladder/path.hpp"

#include "ladder/energies.hpp"

namespace ebmlab::toolkit {

Path::Path(EnergyRef energy, const AnnealingOptions& options, const Random& random,
           Context& context)
    : energy_(energy), rungs_(&options.rungs), scouts_(2 * tile_size, energy, random) {
    base_ = foot_of_ladder(energy, options);
    base_log_z_ = independent_log_z(base_, context);

    const std::size_t legs = rungs_->size() + 1;
    const std::size_t per_leg = std::max<std::size_t>(4, 48 / legs);
    Energy room = base_;
    scouts_.relax(Law(base_, context), 1, context);
    for (std::size_t step = 1; step <= legs * per_leg; ++step) {
        const double position = static_cast<double>(step) / static_cast<double>(per_leg);
        length_ += scouts_.step(law_at(position, room, context), context);
        marks_.push_back(length_);
    }
    scouts_.resample();
    // Some effort goes everywhere, also where so few chains saw no change.
    const double floor = (0.2 * length_ + 1e-3) / static_cast<double>(legs * per_leg);
    for (std::size_t k = 0; k < marks_.size(); ++k) {
        marks_[k] += floor * static_cast<double>(k);
    }
}

EnergyRef Path::corner(std::size_t index) const {
    if (index == 0) {
        return base_;
    }
    return index <= rungs_->size() ? EnergyRef(*(*rungs_)[index - 1]) : energy_;
}

Law Path::law_at(double position, Energy& room, const Context& context) const {
    const std::size_t leg = std::min(static_cast<std::size_t>(position), rungs_->size());
    interpolate(corner(leg), corner(leg + 1), position - static_cast<double>(leg), room);
    return {room, context};
}

double Path::position_of(std::size_t step, std::size_t steps) const {
    const double due = marks_.back() * (static_cast<double>(step) / static_cast<double>(steps));
    const auto above = std::lower_bound(marks_.begin() + 1, marks_.end() - 1, due);
    const double marks_passed =
        static_cast<double>(above - marks_.begin()) - ((*above - due) / (*above - *(above - 1)));
    return std::max(marks_passed, 0.0) * static_cast<double>(rungs_->size() + 1) /
           static_cast<double>(marks_.size() - 1);
}

Population Path::climb(std::size_t chains, std::size_t steps, const Random& random,
                       Context& context) const {
    Population population(chains, energy_, random);
    // One sweep draws independent units exactly.
    population.relax(Law(base_, context), 1, context);
    if (energy_.pairwise() != nullptr) {
        climb_by_slopes(population, steps, context);
        return population;
    }
    Energy room = base_;
    for (std::size_t step = 1; step <= steps; ++step) {
        population.step(law_at(position_of(step, steps), room, context), context);
    }
    return population;
}

void Path::climb_by_slopes(Population& population, std::size_t steps, Context& context) const {
    const auto slope_of = [&](std::size_t leg) {
        const PairwiseEnergy& from = *corner(leg).pairwise();
        const PairwiseEnergy& to = *corner(leg + 1).pairwise();
        return Law(PairwiseEnergy{to.couplings - from.couplings, to.fields - from.fields}, context,
                   Purpose::weighing);
    };
    Energy room = base_;
    std::size_t leg = 0;
    Law slope = slope_of(leg);
    double position = 0.0;
    for (std::size_t step = 1; step <= steps; ++step) {
        const double goal = position_of(step, steps);
        std::vector<double> gains(population.count());
        for (; leg < rungs_->size() && goal > static_cast<double>(leg + 1);
             slope = slope_of(++leg)) {
            const double start = std::exchange(position, static_cast<double>(leg + 1));
            population.add_log_weights(slope, position - start, gains, context);
        }
        population.add_log_weights(slope, goal - std::exchange(position, goal), gains, context);
        population.step_by(gains, law_at(goal, room, context), context);
    }
    population.relax(Law(energy_, context), 0, context);
}

void Path::descend(Population& population, std::size_t steps, Context& context) const {
    Energy room = base_;
    for (std::size_t step = steps; step-- > 0;) {
        population.step(law_at(position_of(step, steps), room, context), context);
    }
}

} // namespace ebmlab::toolkit
