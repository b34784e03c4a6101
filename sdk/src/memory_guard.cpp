#include <ebmlab/detail/memory_guard.hpp>
#include <ebmlab/symmetric.hpp>

#include <atomic>

namespace ebmlab::detail {
namespace {

std::atomic<MatrixGuard> matrix_guard{nullptr};

} // namespace

void set_matrix_guard(MatrixGuard guard) {
    matrix_guard = guard;
}

void require_room_for_matrix(std::size_t size) {
    if (const MatrixGuard guard = matrix_guard; guard != nullptr && size > most_dense_variables) {
        guard(size);
    }
}

} // namespace ebmlab::detail
