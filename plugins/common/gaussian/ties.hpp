#pragma once

#include <ebmlab/context.hpp>

// Columns that mostly have one value.
namespace ebmlab::gaussian {

/// The least variance that each column keeps. A column that nearly always has one value could lose
/// all its other rows, to their weights or to a fold.
arma::vec variance_floors(const Samples& samples);

/// In a column that mostly has one value, as a dummy or a sparse count has, the other values are
/// events and no outliers. So the rows are judged with noise of twice the usual departure added to
/// such columns, beside which only a wild cell stands out. Null if there is no such column.
SharedSamples with_ties_blurred(const Samples& samples, const Context& context);

} // namespace ebmlab::gaussian
