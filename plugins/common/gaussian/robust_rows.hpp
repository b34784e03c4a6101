#pragma once

#include "common/gaussian/ties.hpp"

namespace ebmlab::gaussian {

struct RobustRows {
    double nu;
    /// Null when the rows are Gaussian and complete.
    SharedSamples samples;
};

/// Weighs the rows as a Student-t law would, and fills their gaps with draws. Without `nu` it takes
/// the likeliest, and the normal law unless the rows clearly speak against it.
///
/// Each row is judged by a shrunk covariance of other rows only, so none can hide behind itself,
/// and the weights hold with fewer rows than variables.
///
/// `holds_factors` is for tests: unless given, a wide table does without N x N matrices.
RobustRows robust_rows(const Samples& samples, std::optional<double> nu, const arma::vec& floors,
                       Context& context, std::optional<bool> holds_factors = {});

} // namespace ebmlab::gaussian
