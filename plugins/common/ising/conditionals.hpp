#pragma once

#include <cstddef>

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

} // namespace ebmlab::ising
