#include "sampling/sweeper.hpp"

#include <numeric>

namespace ebmlab::toolkit {

void require_in_range(const double* values, std::size_t count) {
    // Several sums, so that none waits for its last addition.
    std::array<double, 8> totals{};
    const std::size_t whole = count - count % totals.size();
    for (std::size_t first = 0; first < whole; first += totals.size()) {
#pragma GCC unroll 8
        for (std::size_t k = 0; k < totals.size(); ++k) {
            totals[k] += std::abs(values[first + k]);
        }
    }
    for (std::size_t i = whole; i < count; ++i) {
        totals[0] += std::abs(values[i]);
    }
    if (!(std::reduce(totals.begin(), totals.end()) < 1e30)) {
        throw std::domain_error(
            "the model's parameters are too large to sample from, or not finite");
    }
}

std::vector<Line> checked_lines(const arma::vec& values) {
    require_in_range(values.memptr(), values.n_elem);
    return to_lines(values);
}

std::unique_ptr<const Sweeper> make_sweeper(EnergyRef energy, const arma::vec& base,
                                            const Context* context, Purpose purpose) {
    if (const PottsEnergy* categorical = energy.potts()) {
        return make_potts_sweeper(*categorical, context);
    }
    if (const BipartiteEnergy* layers = energy.bipartite()) {
        return make_layer_sweeper(*layers, base, context, purpose);
    }
    return make_spin_sweeper(*energy.pairwise(), base, context, purpose);
}

double visible_step(EnergyRef energy) {
    const BipartiteEnergy* layers = energy.bipartite();
    return layers != nullptr && layers->visible_units == VisibleUnits::binary ? 1.0 : 2.0;
}

arma::vec base_log_odds(EnergyRef energy, const arma::vec& means) {
    if (means.is_empty()) {
        const BipartiteEnergy* layers = energy.bipartite();
        return visible_step(energy) *
               (layers != nullptr ? layers->visible_bias : energy.pairwise()->fields);
    }
    // A unit that never changes in the data must still be able to change in the base.
    return 2.0 * arma::atanh(arma::clamp(means, -0.999, 0.999));
}

arma::vec resting_hidden_fields(const BipartiteEnergy& energy, std::size_t first,
                                std::size_t count) {
    arma::vec fields = energy.hidden_bias.subvec(first, first + count - 1);
    if (energy.visible_units == VisibleUnits::spin) {
        for (std::size_t k = 0; k < count; ++k) {
            fields[k] -= arma::accu(energy.weights.col(first + k));
        }
    }
    return fields;
}

} // namespace ebmlab::toolkit
