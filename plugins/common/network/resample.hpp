#pragma once

#include <ebmlab/random.hpp>
#include <ebmlab/samples.hpp>

namespace ebmlab::network {

/// Draws bootstrap copies of some samples. Its unit is a group if there are groups, else a row.
class Resampler {
public:
    /// `block` is how many consecutive units are drawn together. The default is 1, or for rows in
    /// time order the cube root of their number, and at least three correlation times.
    Resampler(SharedSamples samples, std::optional<std::size_t> block);

    /// As many units as the data have, in their original order. All copies of a unit share a group,
    /// so that an estimator with folds of its own never tests on a row that it trained on.
    [[nodiscard]] SharedSamples draw(Random random) const;

    [[nodiscard]] std::size_t units() const { return rows_of_unit_.size(); }
    [[nodiscard]] std::size_t block() const { return block_; }

private:
    SharedSamples samples_;
    std::vector<std::vector<arma::uword>> rows_of_unit_;
    std::size_t block_ = 1;
};

} // namespace ebmlab::network
