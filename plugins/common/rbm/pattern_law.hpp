#pragma once

#include <ebmlab/truth.hpp>

namespace ebmlab::rbm {

/// A set of sites that order together, independently of all others:
/// p(s) is proportional to exp(beta (signs's)^2 / 2n) on its n sites.
struct Block {
    /// N entries: -1 or +1 on the block's sites, and 0 elsewhere.
    arma::vec signs;
    double beta = 0.0;

    [[nodiscard]] double size() const { return arma::dot(signs, signs); }
};

/// The law of planted patterns. One pattern is one block; two are the blocks of their half sum
/// and half difference, in that order.
struct PatternLaw {
    static constexpr Capability capability{"ebmlab.pattern_law/1",
                                           "data drawn around planted patterns (`patterns`)"};
    virtual ~PatternLaw() = default;

    [[nodiscard]] virtual const std::vector<Block>& blocks() const = 0;
};

/// Throws Skipped unless the truth has a PatternLaw.
const std::vector<Block>& planted_blocks(const Truth& truth);

/// The blocks' unit vectors, one per column.
arma::mat block_directions(const std::vector<Block>& blocks);

/// The stable root m >= 0 of m = tanh(beta m).
double magnetisation(double beta);

} // namespace ebmlab::rbm
