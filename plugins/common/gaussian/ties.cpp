#include "common/gaussian/ties.hpp"

#include <numeric>

namespace ebmlab::gaussian {
namespace {

/// A column's middle value, and how far from it the cells with other values lie.
struct Ties {
    Ties(const Samples& samples, std::size_t column) {
        const arma::vec all = samples.view(samples.features()).column(column);
        const arma::uchar_mat& observed = samples.sampling().observed;
        for (std::size_t row = 0; row < all.n_elem; ++row) {
            if (observed.empty() || observed.at(row, column) != 0) {
                departures.push_back(all[row]);
            }
        }
        cells = departures.size();
        const double middle = median_of(departures);
        std::erase(departures, middle);
        for (double& value : departures) {
            value = std::abs(value - middle);
        }
    }

    static double median_of(std::vector<double>& values) {
        const auto middle = values.begin() + (std::ssize(values) / 2);
        std::ranges::nth_element(values, middle);
        return values.empty() ? 0.0 : *middle;
    }

    std::size_t cells;
    std::vector<double> departures;
};

double variance_floor(const Ties& ties) {
    const auto& [cells, departures] = ties;
    if (cells == 0 || 10 * departures.size() > cells) {
        return 0.0;
    }
    return 0.1 * std::inner_product(departures.begin(), departures.end(), departures.begin(), 0.0) /
           static_cast<double>(cells);
}

} // namespace

arma::vec variance_floors(const Samples& samples) {
    arma::vec floors(samples.width());
    for (std::size_t column = 0; samples.has_rows() && column < floors.n_elem; ++column) {
        floors[column] = variance_floor(Ties(samples, column));
    }
    return floors;
}

SharedSamples with_ties_blurred(const Samples& samples, const Context& context) {
    // Fewer events are outliers after all: a fold could hold them all, and they alone would score
    // it.
    constexpr std::size_t fewest_events = 4;
    arma::mat rows;
    for (std::size_t column = 0; column < samples.width(); ++column) {
        Ties ties(samples, column);
        if (ties.departures.size() >= fewest_events && 2 * ties.departures.size() <= ties.cells) {
            if (rows.empty()) {
                rows = samples.view(samples.features()).block(0, samples.row_count());
            }
            rows.col(column) += 2.0 * Ties::median_of(ties.departures) *
                                context.random("blurred ties").fork(column).normals(rows.n_rows, 1);
        }
    }
    return rows.empty() ? nullptr
                        : std::make_shared<const Samples>(samples.variables(), std::move(rows),
                                                          samples.sampling());
}

} // namespace ebmlab::gaussian
