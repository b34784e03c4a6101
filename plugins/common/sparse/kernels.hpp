#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The lasso's inner loops, in the widest vectors that the processor has.
namespace ebmlab::sparse {

/// Sets `sum` to that of the columns, each times its factor.
void combine_columns(std::span<const double* const> columns, const double* factors,
                     std::span<double> sum);

/// Lists the places where |target - fitted| exceeds `scale` times the penalty by more than
/// `margin`, and returns their number. `places` has room for all.
std::size_t find_beyond(std::span<const double> target, const double* fitted,
                        const double* penalties, double scale, double margin,
                        std::uint32_t* places);

/// Moves `old` to `fresh`, and further by a share of the way. Returns their largest difference.
double overwrite(double* old, std::span<const double> fresh, double overshoot);

/// Columns of a block, and its residual, are padded with zeros to a multiple of this.
inline constexpr std::size_t block_padding = 8;

/// One pass of coordinate descent on a block with a unit diagonal. Returns the largest move.
double descend(const double* block, const double* penalties, std::span<double> values,
               std::span<double> residual);

} // namespace ebmlab::sparse
