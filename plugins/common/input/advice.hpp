#pragma once

#include <ebmlab/context.hpp>

namespace ebmlab::input {

/// Points out what suggests that the rows of `file` are not what they were taken for: variables, a
/// covariance or a time series; or that a column is no variable. Changes nothing.
void advise(const std::string& file, const Samples& samples, Context& context);

} // namespace ebmlab::input
