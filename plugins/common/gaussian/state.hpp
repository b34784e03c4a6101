#pragma once

#include <ebmlab/capabilities/spectral.hpp>

// The states of the Gaussian model. The first three functions throw std::domain_error unless the
// precision is finite and positive definite.
namespace ebmlab::gaussian {

/// Inherits Spectral, and builds no matrix until one is asked for.
SharedState from_modes(arma::vec mean, Modes modes);

/// Reads the upper triangle.
SharedState from_precision(arma::vec mean, arma::mat precision);

/// The same, for a precision that is held as its blocks.
SharedState from_blocks(arma::vec mean, std::vector<DiagonalBlock> blocks);

/// Reads what any of them saved. Throws InputError if it is damaged.
SharedState load_state(const Archive& archive, std::size_t width);

/// The Student-t law that has the mean and the covariance of one of these states.
SharedState with_tails(const SharedState& state, double nu);

} // namespace ebmlab::gaussian
