#pragma once

#include "support/harness.hpp"

#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/capabilities/pairwise_model.hpp>

namespace ebmlab::test {

inline SharedSamples spins_of(arma::mat rows) {
    return samples_of(std::move(rows), true, Domain::binary);
}

inline SharedSamples reference_spins() {
    return spins_of(reference_matrix("ising_samples.csv"));
}

/// The true energy of ising.json, or the fit under `key`.
inline PairwiseEnergy reference_energy(const std::string& key = {}) {
    const auto entry = [&](const std::string& name) {
        return key.empty() ? reference_values("ising.json", {name})
                           : reference_values("ising.json", {key, name});
    };
    return {.couplings = entry("couplings"), .fields = entry("fields")};
}

inline const PairwiseEnergy& energy_of(const Fit& fit) {
    return fit.state->as<Pairwise>().pairwise_energy();
}

inline double energy_deviation(const PairwiseEnergy& actual, const PairwiseEnergy& expected) {
    return std::max(deviation(actual.couplings, expected.couplings),
                    deviation(actual.fields, expected.fields));
}

/// A Boltzmann machine with the given energy, trained and tested on `rows`.
inline Fit machine_with(const PairwiseEnergy& energy, const SharedSamples& rows) {
    Fit fit;
    fit.model = make<Model>("boltzmann_machine");
    fit.objective = std::make_shared<const Objective>(rows);
    fit.state = fit.model->as<PairwiseModel>().from_energy(energy, *fit.objective);
    fit.test = rows;
    return fit;
}

inline arma::mat exact_spins(const PairwiseEnergy& energy, std::size_t count) {
    TestContext context;
    Random random(11, 0);
    const Fit fit = machine_with(energy, spins_of(arma::ones(2, energy.fields.n_elem)));
    return fit.state->as<ExactLaw>().exact_draw(count, random, context);
}

/// The reference rows, changed so that x1 is never on, and x2 and x3 are never on together.
inline arma::mat spins_with_gaps() {
    arma::mat rows = reference_matrix("ising_samples.csv");
    rows.col(0).fill(-1.0);
    rows.col(2) = arma::min(rows.col(2), -rows.col(1));
    return rows;
}

} // namespace ebmlab::test
