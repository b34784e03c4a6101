#pragma once

#include <cstddef>

namespace ebmlab::detail {

/// Throws InputError if a `size` x `size` matrix would not fit. The host sets one for the lazy
/// matrices of the SDK, which are asked for without a Context.
using MatrixGuard = void (*)(std::size_t size);

void set_matrix_guard(MatrixGuard guard);
void require_room_for_matrix(std::size_t size);

} // namespace ebmlab::detail
