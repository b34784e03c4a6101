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

StandardRows::StandardRows(const RealEvidence& evidence)
    : rows_(evidence.rows), means_(rows_.width()), scales_(rows_.width()) {
    const Sampling& sampling = evidence.sampling;
    const arma::vec weights =
        sampling.weights.empty() ? arma::vec(arma::ones(height())) : sampling.weights;
    roots_ = arma::sqrt(weights);
    for (std::size_t column = 0; column < means_.n_elem; ++column) {
        const arma::vec cells = rows_.column(column);
        const double mean = means_[column] = sampling.center ? arma::mean(weights % cells) : 0.0;
        const double variance = arma::mean(weights % arma::square(cells - mean));
        scales_[column] = variance > 1e-24 * mean * mean ? 1.0 / std::sqrt(variance) : 0.0;
    }
}

void StandardRows::standardise(std::size_t first, arma::mat& block) const {
    const arma::vec roots = roots_.subvec(first, first + block.n_rows - 1);
    for (std::size_t column = 0; column < block.n_cols; ++column) {
        block.col(column) = ((block.col(column) - means_[column]) % roots) * scales_[column];
    }
}

arma::mat StandardRows::all() const {
    arma::mat cells = rows_.block(0, height());
    standardise(0, cells);
    return cells;
}

void StandardRows::for_each_block(const std::function<void(std::size_t, arma::mat&)>& visit) const {
    rows_.for_each_block([&](std::size_t first, arma::mat& block) {
        standardise(first, block);
        visit(first, block);
    });
}

} // namespace ebmlab::significance
