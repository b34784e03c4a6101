#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/detail/memory_guard.hpp>

namespace ebmlab {

SharedState PrecisionModel::from_blocks(const arma::vec& mean,
                                        std::vector<DiagonalBlock> blocks) const {
    detail::require_room_for_matrix(mean.n_elem);
    arma::mat precision(mean.n_elem, mean.n_elem);
    for (DiagonalBlock& block : blocks) {
        precision(block.variables, block.variables) = std::exchange(block.entries, {});
    }
    return from_precision(mean, std::move(precision));
}

} // namespace ebmlab
