#include "ladder/energies.hpp"

#include "sampling/sweeper.hpp"

namespace ebmlab::toolkit {
namespace {

void mix(const arma::mat& from, const arma::mat& to, double share, arma::mat& result) {
    std::transform(from.begin(), from.end(), to.begin(), result.begin(),
                   [share](double one, double other) { return one + (share * (other - one)); });
}

std::string rung_name(std::size_t index) {
    return fmt::format("ladder/{}", index);
}

} // namespace

void interpolate(EnergyRef from, EnergyRef to, double share, Energy& result) {
    if (auto* pairs = std::get_if<PairwiseEnergy>(&result)) {
        mix(from.pairwise()->couplings, to.pairwise()->couplings, share, pairs->couplings);
        mix(from.pairwise()->fields, to.pairwise()->fields, share, pairs->fields);
        return;
    }
    if (auto* categorical = std::get_if<PottsEnergy>(&result)) {
        mix(from.potts()->couplings, to.potts()->couplings, share, categorical->couplings);
        mix(from.potts()->fields, to.potts()->fields, share, categorical->fields);
        return;
    }
    auto& layers = std::get<BipartiteEnergy>(result);
    mix(from.bipartite()->weights, to.bipartite()->weights, share, layers.weights);
    mix(from.bipartite()->visible_bias, to.bipartite()->visible_bias, share, layers.visible_bias);
    mix(from.bipartite()->hidden_bias, to.bipartite()->hidden_bias, share, layers.hidden_bias);
}

Energy foot_of_ladder(EnergyRef model, const AnnealingOptions& options) {
    if (const PottsEnergy* categorical = model.potts()) {
        arma::vec fields = options.base_means;
        fields.transform([](double frequency) { return std::log(frequency); });
        return PottsEnergy{.levels = categorical->levels,
                           .couplings = arma::vec(categorical->couplings.n_elem),
                           .fields = fields.empty() ? categorical->fields : fields};
    }
    // With the first rung's hidden biases, the first leg changes little but the weights.
    Energy energy = options.rungs.empty() ? model.copy() : *options.rungs.front();
    arma::vec fields = base_log_odds(model, options.base_means) / visible_step(model);
    if (auto* pairs = std::get_if<PairwiseEnergy>(&energy)) {
        pairs->couplings.zeros();
        pairs->fields = std::move(fields);
    } else {
        auto& layers = std::get<BipartiteEnergy>(energy);
        layers.weights.zeros();
        layers.visible_bias = std::move(fields);
    }
    return energy;
}

double independent_log_z(EnergyRef energy, const Context& context) {
    if (const PottsEnergy* categorical = energy.potts()) {
        double log_z = 0.0;
        for (std::size_t i = 0; i < energy.width(); ++i) {
            const std::span fields(&categorical->fields[categorical->levels.first(i)],
                                   categorical->levels.count(i));
            log_z += std::accumulate(fields.begin() + 1, fields.end(), fields.front(),
                                     [](double sum, double h) { return sum + softplus(h - sum); });
        }
        return log_z;
    }
    double log_z = row_log_weights(energy, -arma::ones(1, energy.width()), context)[0];
    for (const double odds : base_log_odds(energy, {})) {
        log_z += softplus(odds);
    }
    return log_z;
}

std::size_t affordable_chains(EnergyRef energy, double work, std::size_t fewest, std::size_t most) {
    std::size_t per_chain = 0;
    if (const PottsEnergy* categorical = energy.potts()) {
        // A row of a table takes as long as 64 of the bit-packed multiplications.
        per_chain =
            (64 * energy.width() * (energy.width() + 8)) + (categorical->levels.pairs() / 2);
    } else {
        per_chain = energy.pairwise() != nullptr ? energy.pairwise()->couplings.n_elem
                                                 : 2 * energy.bipartite()->weights.n_elem;
    }
    const auto chains = static_cast<std::size_t>(work / static_cast<double>(per_chain));
    return std::clamp(chains / tile_size * tile_size, fewest, most);
}

void save_energy(EnergyRef energy, Archive& archive) {
    if (const PairwiseEnergy* pairs = energy.pairwise()) {
        archive.put_matrix("couplings", pairs->couplings);
        archive.put_vector("fields", pairs->fields);
        return;
    }
    if (const PottsEnergy* categorical = energy.potts()) {
        archive.put_vector("couplings", categorical->couplings);
        archive.put_vector("fields", categorical->fields);
        return;
    }
    archive.put_matrix("weights", energy.bipartite()->weights);
    archive.put_vector("visible_bias", energy.bipartite()->visible_bias);
    archive.put_vector("hidden_bias", energy.bipartite()->hidden_bias);
}

Energy load_energy(const Archive& archive, EnergyRef model) {
    const std::size_t width = model.width();
    if (model.pairwise() != nullptr) {
        PairwiseEnergy pairs{.couplings = archive.matrix("couplings", width, width),
                             .fields = archive.vector("fields", width)};
        if (!pairs.couplings.is_symmetric() || !pairs.couplings.diag().is_zero()) {
            throw InputError("a rung's couplings are not symmetric with a zero diagonal");
        }
        return pairs;
    }
    if (const PottsEnergy* categorical = model.potts()) {
        const Levels& levels = categorical->levels;
        return PottsEnergy{.levels = levels,
                           .couplings = archive.vector("couplings", levels.pairs()),
                           .fields = archive.vector("fields", levels.slots())};
    }
    BipartiteEnergy layers = *model.bipartite();
    const std::size_t hidden = layers.weights.n_cols;
    layers.weights = archive.matrix("weights", width, hidden);
    layers.visible_bias = archive.vector("visible_bias", width);
    layers.hidden_bias = archive.vector("hidden_bias", hidden);
    return layers;
}

void save_rungs(const Rungs& rungs, Archive& archive) {
    for (std::size_t k = 0; k < rungs.size(); ++k) {
        Archive rung;
        save_energy(*rungs[k], rung);
        archive.put_group(rung_name(k), rung);
    }
    if (!rungs.empty()) {
        archive.put_number("rung_count", static_cast<double>(rungs.size()));
    }
}

Rungs load_rungs(const Archive& archive, EnergyRef model) {
    const double count = archive.has("rung_count") ? archive.number("rung_count") : 0.0;
    Rungs rungs;
    while (static_cast<double>(rungs.size()) < count) {
        rungs.push_back(std::make_shared<const Energy>(
            load_energy(archive.group(rung_name(rungs.size())), model)));
    }
    return rungs;
}

arma::vec row_log_weights(EnergyRef energy, const arma::mat& rows, const Context& context) {
    if (rows.n_cols != energy.width()) {
        throw std::invalid_argument("the rows and the energy differ in their number of units");
    }
    const auto sweeper = make_sweeper(energy, arma::vec(rows.n_cols), &context, Purpose::weighing);
    Tiles tiles(rows.n_rows, energy, Random(0, 0));
    tiles.set_rows(rows);
    arma::vec weights(tiles.size() * tile_size);
    for_each_index(tiles.size(), &context,
                   [&](std::size_t t) { sweeper->weigh(tiles[t], &weights[t * tile_size]); });
    weights.resize(rows.n_rows);
    return weights;
}

} // namespace ebmlab::toolkit
