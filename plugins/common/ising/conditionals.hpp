#pragma once

#include <cstddef>
#include <cstdint>

namespace ebmlab::ising {

/// Arrays passed to conditional_loss() have a multiple of this length.
inline constexpr std::size_t conditional_padding = 64;

struct ConditionalSums {
    double loss = 0.0;
    double residual = 0.0;
};

/// For one spin over `count` rows, sums weight * -log P(s | H) with H = field + bias, and its
/// derivative weight * (tanh H - s), which also replaces `fields`. s is the sign of `spins`.
ConditionalSums conditional_loss(const float* spins, const float* weights, float bias,
                                 float* fields, std::size_t count);
ConditionalSums conditional_loss(const double* spins, const double* weights, double bias,
                                 double* fields, std::size_t count);

/// Rows by the spins in which they differ from the usual one.
struct ListedRows {
    const std::uint16_t* listed;
    /// Where each row's list ends.
    const std::uint32_t* ends;
    const float* weights;
    std::size_t count;
};

/// Columns of `width` entries, filled up with zeros to `stride`, a multiple of the padding.
struct UsualRow {
    std::size_t width;
    std::size_t stride;
    const float* spins;
    const float* fields;
    /// Column j is what flipping spin j adds to the fields.
    const float* changes;
};

/// The same loss for all spins. Adds each row's derivatives to the columns of `residuals` that it
/// lists, and to one more after the last.
double listed_loss(const ListedRows& rows, const UsualRow& usual, float* residuals);

} // namespace ebmlab::ising
