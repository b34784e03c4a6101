#pragma once

#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/context.hpp>

// Means over M x N rows of -1/+1, whatever the number of threads.
namespace ebmlab::sampling {

struct PairStatistics {
    /// The mean of s s': N x N, exact and symmetric, with ones on the diagonal.
    arma::mat pairs;
    /// The mean of s.
    arma::vec means;
};

PairStatistics pair_statistics(const arma::mat& rows, Context& context);

/// The means of v h' (N x H, column by column), of v and of h, one after the other. v is in the
/// energy's own coding, and h is the mean of the hidden units given v. Works in float32.
arma::vec bipartite_statistics(const BipartiteEnergy& energy, const arma::mat& rows,
                               Context& context);

} // namespace ebmlab::sampling
