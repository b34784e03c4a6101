#pragma once

#include "common/ising/pseudolikelihood_loss.hpp"

namespace ebmlab::ising {

/// PseudolikelihoodLoss<float> for rows in which few spins leave their usual value, as with spikes.
/// It lists those spins, and needs no matrix product.
class SparseLoss {
public:
    SparseLoss(const Samples& samples, const arma::uvec& columns, const arma::vec& centre);

    /// Whether it would be the faster of the two.
    static bool suits(const Samples& samples, const arma::uvec& columns, const arma::vec& centre);

    /// With the gradient.
    [[nodiscard]] LossValue at(const arma::mat& couplings, const arma::vec& biases,
                               Context& context) const;

private:
    /// As in ListedRows, and few enough to be summed in float32.
    struct Block {
        std::vector<std::uint16_t> listed;
        std::vector<std::uint32_t> ends;
        std::vector<float> weights;
    };

    arma::vec centre_;
    arma::vec usual_;
    std::vector<Block> blocks_;
};

} // namespace ebmlab::ising
