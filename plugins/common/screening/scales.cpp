#include "common/screening/scales.hpp"

namespace ebmlab::screening {

double own_weight(const Sampling& sampling, std::size_t row) {
    const double weight = sampling.weights.empty() ? 1.0 : sampling.weights[row];
    return sampling.tails.weights.empty() ? weight : weight / sampling.tails.weights[row];
}

Scale scale_of(const Samples& samples, std::size_t column) {
    constexpr std::size_t most_values = 12;
    const Sampling& sampling = samples.sampling();
    const arma::vec cells = samples.view(RowFeatures::all).column(column);
    const bool is_filled = !samples.has_own_moments();
    struct Tally {
        std::size_t cells = 0;
        double weight = 0.0;
    };
    std::map<double, Tally> tallies;
    for (std::size_t row = 0; row < cells.n_elem; ++row) {
        if (sampling.observed.empty() || sampling.observed.at(row, column) != 0) {
            Tally& tally = tallies[cells[row]];
            ++tally.cells;
            tally.weight += own_weight(sampling, row);
        }
        if (tallies.size() > most_values + (is_filled ? cells.n_elem / 2 : 0)) {
            return {};
        }
    }
    if (tallies.size() > most_values) {
        std::erase_if(tallies, [](const auto& entry) { return entry.second.cells == 1; });
    }
    Scale scale;
    Tally all;
    for (const auto& [value, tally] : tallies) {
        all.cells += tally.cells;
        all.weight += tally.weight;
        scale.values.push_back(value);
        scale.shares_up_to.push_back(all.weight);
    }
    if (tallies.size() < 2 || tallies.size() > most_values || all.cells < 3 * tallies.size() ||
        all.weight == 0.0) {
        return {};
    }
    for (double& share : scale.shares_up_to) {
        share /= all.weight;
    }
    return scale;
}

} // namespace ebmlab::screening
