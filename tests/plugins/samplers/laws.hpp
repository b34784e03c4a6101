#pragma once

#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/context.hpp>

#include <functional>

// Small laws by brute force, and a naive sampler: what the tuned samplers are tested against.
namespace ebmlab::test {

PairwiseEnergy random_pairwise(std::size_t width, double scale, Random random);
BipartiteEnergy random_bipartite(std::size_t width, std::size_t hidden, double scale,
                                 VisibleUnits visible_units, HiddenUnits hidden_units,
                                 Random random);

/// Independent copies of a law: unit i of copy k is unit i * copies + k, so that each copy spans
/// several words. Copies are joined by `filler`, which is meant to be zero or negligible.
PairwiseEnergy replicate(const PairwiseEnergy& energy, std::size_t copies, double filler);
BipartiteEnergy replicate(const BipartiteEnergy& energy, std::size_t copies);

/// The log-weight of every visible state. Bit i of the index is set where unit i is on.
arma::vec log_weights(const PairwiseEnergy& energy);
arma::vec log_weights(const BipartiteEnergy& energy);
double log_sum(const arma::vec& log_weights);

/// The p-value of Pearson's test of rows that hold `copies` samples each. Rare states are pooled.
double chi_square_p(const arma::mat& rows, const arma::vec& log_weights, std::size_t copies = 1);

/// Textbook heat-bath sampling in double precision: the last state of each of `count` chains.
arma::mat naive_gibbs(const PairwiseEnergy& energy, std::size_t count, std::size_t sweeps,
                      Random random);

/// States that are nothing but an energy.
SharedState state_of(PairwiseEnergy energy);
SharedState state_of(BipartiteEnergy energy);

/// Calls `check` with the name of each instruction set that is compiled in and that this processor
/// has, while the kernels are held to it.
void on_every_vector_path(const std::function<void(const std::string&)>& check);

} // namespace ebmlab::test
