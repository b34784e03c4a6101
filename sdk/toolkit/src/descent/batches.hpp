#pragma once

#include <ebmlab/context.hpp>

#include <optional>

namespace ebmlab::toolkit {

/// Deals rows out in batches, without replacement within a pass over the data. A batch depends on
/// its number alone, so there is nothing to save.
class Batches {
public:
    /// `rows` must outlive this object. A `size` of M or more gives all rows every time.
    Batches(const arma::mat& rows, std::size_t size, Random random);

    /// Valid until the next call.
    const arma::mat& at(std::size_t number, Context& context);
    /// The rows of the last batch; empty if it had them all.
    [[nodiscard]] const arma::uvec& chosen() const { return chosen_; }

private:
    const arma::mat& rows_;
    /// The same rows if bytes hold them exactly, as they do spins and levels. A batch then reads an
    /// eighth of the memory.
    std::vector<std::int8_t> bytes_;
    std::size_t size_;
    Random random_;
    std::optional<std::size_t> pass_;
    arma::uvec order_;
    arma::uvec chosen_;
    arma::mat batch_;
};

} // namespace ebmlab::toolkit
