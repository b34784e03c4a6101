#pragma once

#include "common/gaussian/gaps.hpp"

#include <ebmlab/capabilities/spectral.hpp>

namespace ebmlab::gaussian {

/// A symmetric matrix whose variables fall into sets that are not linked to each other.
class BlockDiagonal final : public Symmetric {
public:
    /// Throws std::domain_error unless each of `size` variables is in one block.
    BlockDiagonal(std::size_t size, std::vector<DiagonalBlock> blocks);

    [[nodiscard]] const std::vector<DiagonalBlock>& blocks() const { return blocks_; }
    /// With `change` of each block's entries in their place.
    [[nodiscard]] std::shared_ptr<const BlockDiagonal>
    with_each(const std::function<arma::mat(const arma::mat&)>& change) const;

    [[nodiscard]] arma::vec diagonal() const override;
    [[nodiscard]] arma::mat block(const arma::uvec& rows, const arma::uvec& columns) const override;
    [[nodiscard]] arma::mat times(const arma::mat& rows) const override;
    [[nodiscard]] arma::vec eigenvalues() const override;

private:
    [[nodiscard]] SharedMatrix make_dense() const override;

    std::vector<DiagonalBlock> blocks_;
    /// For each variable, its block and its place there.
    std::vector<std::size_t> block_of_;
    std::vector<std::size_t> place_of_;
};

/// As for a dense precision, block by block, and without `uncertainty`.
Inferred infer_gaps(arma::mat offsets, const arma::uchar_mat& observed,
                    const BlockDiagonal& precision, Random* random);

} // namespace ebmlab::gaussian
