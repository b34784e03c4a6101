#pragma once

#include <ebmlab/random.hpp>
#include <ebmlab/spectrum.hpp>

namespace ebmlab::gaussian {

/// What a normal law with the precision J says of the gaps g of each row, given its other cells.
struct Inferred {
    /// The rows less the mean, with each gap at its conditional mean.
    arma::mat offsets;
    /// For each row: the number of observed cells, their squared Mahalanobis distance, and
    /// log det J_gg, which log det J loses to their marginal law.
    arma::vec counts = {};
    arma::vec distances = {};
    arma::vec log_determinants = {};
    /// The sum over rows of `shares` times the conditional covariance of the gaps.
    arma::mat uncertainty = {};
    /// A draw from that covariance for each row, with zeros in its observed cells.
    arma::mat noise = {};
};

/// `observed` may be empty. `uncertainty` needs `shares`, one per row, and `noise` needs `random`.
Inferred infer_gaps(arma::mat offsets, const arma::uchar_mat& observed, const arma::mat& precision,
                    const arma::vec& shares = {}, Random* random = nullptr);
/// The same for a precision whose basis is thin for it, without an N x N matrix or `uncertainty`.
Inferred infer_gaps(arma::mat offsets, const arma::uchar_mat& observed, const Spectrum& precision,
                    Random* random = nullptr);

/// For a wide table, in place of `uncertainty`: its diagonal, as the draws in `noise` show it.
arma::vec drawn_uncertainty(const Inferred& inferred, const arma::vec& shares);
/// Stretches each column of a factor until its sum of squares has grown by `more`.
void add_variances(arma::mat& factor, const arma::vec& more);

/// The rows less `mean`.
arma::mat offsets_from(const arma::vec& mean, arma::mat rows);

} // namespace ebmlab::gaussian
