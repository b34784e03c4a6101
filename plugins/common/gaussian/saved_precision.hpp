#pragma once

#include "common/gaussian/block_diagonal.hpp"

// How a precision of many variables is saved without its N x N entries. The loaders throw
// InputError for entries of the wrong shape, and std::domain_error for wrong values.
namespace ebmlab::gaussian {

/// The basis must be thin for the values.
void save_thin(const Modes& modes, Archive& archive);
std::optional<Modes> load_thin(const Archive& archive, std::size_t width);

/// Only the entries that are not zero.
void save_sparse(const BlockDiagonal& precision, Archive& archive);
std::optional<std::vector<DiagonalBlock>> load_sparse(const Archive& archive, std::size_t width);

} // namespace ebmlab::gaussian
