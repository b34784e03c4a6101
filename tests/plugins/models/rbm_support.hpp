#pragma once

#include "support/harness.hpp"

namespace ebmlab::test {

/// A checkpoint of the model `yaml` with the given parameters, as if fitted to `train`.
inline Fit machine_fit(const std::string& yaml, const arma::mat& weights,
                       const arma::vec& visible_bias, const arma::vec& hidden_bias,
                       const SharedSamples& train) {
    Archive archive;
    archive.put_version(1);
    archive.put_matrix("weights", weights);
    archive.put_vector("visible_bias", visible_bias);
    archive.put_vector("hidden_bias", hidden_bias);
    archive.put_vector("data_means", arma::vec(weights.n_rows));
    Fit fit;
    fit.model = make<Model>(yaml);
    fit.objective = std::make_shared<const Objective>(train);
    fit.state = fit.model->load(archive, weights.n_rows);
    return fit;
}

/// Rows of independent spins, each +1 with the given probability.
inline SharedSamples coin_rows(std::size_t count, std::size_t width, std::uint64_t seed,
                               double probability = 0.5) {
    return samples_of(arma::sign(probability - Random(seed, 0).uniforms(count, width)), true,
                      Domain::binary);
}

/// All 2^width rows of spins.
inline arma::mat all_rows(std::size_t width) {
    arma::mat rows(std::size_t{1} << width, width);
    for (std::size_t row = 0; row < rows.n_rows; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            rows(row, column) = ((row >> column) & 1U) != 0 ? 1.0 : -1.0;
        }
    }
    return rows;
}

} // namespace ebmlab::test
