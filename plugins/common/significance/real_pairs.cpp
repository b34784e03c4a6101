#include "common/significance/real_pairs.hpp"

namespace ebmlab::significance {

double reweighting_of(const Sampling& sampling, std::size_t width) {
    return std::pow(1.0 + (2.0 / (sampling.tails.nu + static_cast<double>(width))), 2);
}

double least_spread_of(double mean, double median) {
    // Rare events that never meet have a spread near zero, and say little.
    return std::max(0.75, std::min(mean, 1.25 * median));
}

PairTest conclude(const Paired& pair, double error, const Regression& i, const Regression& j,
                  MutualWeights weights) {
    if (std::isnan(error)) {
        return {};
    }
    const double correlation = pair.correlation;
    const double ratio = std::sqrt(j.variance / i.variance);
    const double fitted = 0.5 * ((weights.b * ratio) + (weights.a / ratio));
    // The part of the correlation that the regressions had not fitted is too large by 1 / gain.
    const double unfitted = correlation == 0.0 ? 1.0 : 1.0 - (fitted / correlation);
    const double scale =
        1.0 - (std::clamp(unfitted, 0.0, 1.0) * (1.0 - std::sqrt(i.gain * j.gain)));
    const double reach = z_95 * error;
    const auto end = [&](double sign) {
        return reach >= 1.0
                   ? sign
                   : scale * (correlation + (sign * reach)) / (1.0 + (sign * reach * correlation));
    };
    return {.estimate = scale * correlation,
            .low = end(-1.0),
            .high = end(1.0),
            .error = error,
            .z = correlation / error};
}

/// The margin allows for some weak edges of each variable, and for chance.
bool Bulk::looks_dense(std::size_t width) const {
    const double margin = (8.0 / static_cast<double>(width)) + (2.6 / std::sqrt(count));
    return count > 0.0 && squares / count > 1.15 + margin;
}

void standardise(arma::mat& rows, const Sampling& sampling) {
    const auto count = static_cast<double>(rows.n_rows);
    const auto weight = [&](std::size_t row) {
        return sampling.weights.empty() ? 1.0 : sampling.weights[row];
    };
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        const std::span cells(rows.colptr(column), rows.n_rows);
        double mean = 0.0;
        for (std::size_t row = 0; sampling.center && row < cells.size(); ++row) {
            mean += weight(row) * cells[row] / count;
        }
        double variance = 0.0;
        for (std::size_t row = 0; row < cells.size(); ++row) {
            cells[row] = (cells[row] - mean) * std::sqrt(weight(row));
            variance += cells[row] * cells[row] / count;
        }
        const double scale = variance > 1e-24 * mean * mean ? 1.0 / std::sqrt(variance) : 0.0;
        for (double& cell : cells) {
            cell *= scale;
        }
    }
}

} // namespace ebmlab::significance
