#include "common/gaussian/row_shape.hpp"

namespace ebmlab::gaussian {
namespace {

RowShape measure_shape(const Samples& samples) {
    const double m = samples.count();
    RowShape shape;
    if (!samples.has_rows() || includes(samples.features(), RowFeatures::gaps)) {
        return shape;
    }
    const RowView& rows = samples.view();
    const auto n = static_cast<double>(rows.width());
    for (std::size_t column = 0; column < rows.width(); ++column) {
        const double mean = samples.moments()->mean()[column];
        double second = 0.0;
        double fourth = 0.0;
        for (const double value : rows.column(column)) {
            const double x = value - mean;
            second += x * x;
            fourth += (x * x) * (x * x);
        }
        if (second > 0.0) {
            shape.excess_kurtosis += ((m * fourth / second / second) - 3.0) / n;
        }
    }
    // The bound is a level that does little harm, plus the standard error of one column.
    shape.heavy_tailed = samples.variables().domain == Domain::real &&
                         shape.excess_kurtosis > 1.0 + std::sqrt(24.0 / m);
    return shape;
}

} // namespace

const RowShape& row_shape(const Samples& samples) {
    return samples.memo().get<RowShape>("row shape",
                                        [&] { return measure_shape(samples.evened()); });
}

} // namespace ebmlab::gaussian
