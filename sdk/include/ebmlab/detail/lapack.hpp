#pragma once

#include <cblas.h>
#include <cstddef>

// What Armadillo does not declare of LAPACK. The last arguments are the lengths of the texts.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dsytrd_(const char* triangle, const blasint* n, double* matrix, const blasint* stride,
             double* diagonal, double* beside, double* tau, double* work, const blasint* work_size,
             blasint* failure, std::size_t);
void dormtr_(const char* side, const char* triangle, const char* transpose, const blasint* m,
             const blasint* n, double* reduced, const blasint* stride, const double* tau,
             double* other, const blasint* other_stride, double* work, const blasint* work_size,
             blasint* failure, std::size_t, std::size_t, std::size_t);
}
// NOLINTEND(readability-identifier-naming)
