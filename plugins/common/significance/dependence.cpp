#include "common/significance/dependence.hpp"

#include <numeric>

namespace ebmlab::significance {
namespace {

/// The next length at which a Fourier transform is fast.
std::size_t smooth_length(std::size_t least) {
    for (std::size_t length = least;; ++length) {
        std::size_t rest = length;
        for (const std::size_t prime : {2U, 3U, 5U}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        if (rest == 1) {
            return length;
        }
    }
}

/// The rows in their order, but with those of a group together.
std::vector<std::size_t> serial_order(std::size_t rows, const arma::uvec& groups) {
    std::vector<std::pair<arma::uword, std::size_t>> keyed(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        keyed[row] = {groups.empty() ? 0 : groups[row], row};
    }
    std::ranges::sort(keyed);
    std::vector<std::size_t> order(rows);
    std::ranges::transform(keyed, order.begin(), [](const auto& key) { return key.second; });
    return order;
}

/// One for each of `columns`, scaled to a mean of 1. Two real columns share a complex transform.
arma::mat periodograms(const arma::mat& residuals, const std::vector<std::size_t>& columns,
                       const arma::uvec& groups, Context& context) {
    const std::vector<std::size_t> order = serial_order(residuals.n_rows, groups);
    const std::size_t length = smooth_length(order.size());
    arma::mat powers(length / 2, columns.size());
    context.parallel_for((columns.size() + 1) / 2, [&](std::size_t task) {
        const std::size_t one = 2 * task;
        const std::size_t other = std::min(one + 1, columns.size() - 1);
        arma::cx_vec series(length);
        for (std::size_t i = 0; i < order.size(); ++i) {
            series[i] = {residuals.at(order[i], columns[one]),
                         residuals.at(order[i], columns[other])};
        }
        const arma::cx_vec spectrum = arma::fft(series);
        for (std::size_t k = 1; k <= powers.n_rows; ++k) {
            const std::complex<double> mirrored = std::conj(spectrum[length - k]);
            powers.at(k - 1, one) = std::norm(spectrum[k] + mirrored);
            powers.at(k - 1, other) = std::norm(spectrum[k] - mirrored);
        }
    });
    for (std::size_t column = 0; column < powers.n_cols; ++column) {
        const std::span power(powers.colptr(column), powers.n_rows);
        const double sum = std::reduce(power.begin(), power.end());
        for (double& value : power) {
            value = sum > 0.0 ? value * static_cast<double>(power.size()) / sum : 1.0;
        }
    }
    return powers;
}

/// The mean over all pairs of their product, or 1 if that is more.
double mean_factor(const arma::mat& powers, Context& context) {
    std::vector<double> sums(network::stripe_count(powers.n_cols));
    context.parallel_for(sums.size(), [&](std::size_t stripe) {
        for (const network::Tile& tile : network::tiles_of_stripe(powers.n_cols, stripe)) {
            const arma::mat products = network::products_of(powers, powers, tile);
            for (std::size_t j = 0; j < products.n_cols; ++j) {
                for (const double factor : std::span(products.colptr(j), tile.rows_before(j))) {
                    sums[stripe] += std::max(1.0, factor);
                }
            }
        }
    });
    return 2.0 * std::accumulate(sums.begin(), sums.end(), 0.0) /
           static_cast<double>(powers.n_cols * (powers.n_cols - 1));
}

} // namespace

void SerialSums::add(const arma::mat& block) {
    for (std::size_t column = 0; column < block.n_cols; ++column) {
        const double* values = block.colptr(column);
        const double* end = values + block.n_rows;
        products_[column] +=
            std::transform_reduce(values + 1, end, values, last_[column] * *values);
        squares_[column] += std::transform_reduce(values, end, values, 0.0);
        last_[column] = *(end - 1);
    }
    rows_ += static_cast<double>(block.n_rows);
}

std::vector<std::size_t> SerialSums::columns(const Sampling& sampling) const {
    const double least = std::max(0.2, 4.0 / std::sqrt(rows_));
    std::vector<std::size_t> serial;
    for (std::size_t column = 0; column < products_.size(); ++column) {
        if (sampling.effective_fraction < 1.0 || !sampling.groups.empty() ||
            std::abs(products_[column]) > least * squares_[column]) {
            serial.push_back(column);
        }
    }
    return serial.size() < 2 ? std::vector<std::size_t>() : serial;
}

Dependence::Dependence(const arma::mat& residuals, const Sampling& sampling, Context& context) {
    const std::size_t width = residuals.n_cols;
    SerialSums sums(width);
    sums.add(residuals);
    const std::vector<std::size_t> serial = sums.columns(sampling);
    if (serial.empty()) {
        return;
    }
    arma::mat powers = periodograms(residuals, serial, sampling.groups, context);
    powers /= std::sqrt(static_cast<double>(powers.n_rows));
    if (sampling.effective_fraction < 1.0) {
        scale_ = std::max(1.0, 1.0 / (mean_factor(powers, context) * sampling.effective_fraction));
    }
    if (serial.size() == width) {
        powers_ = std::move(powers);
        return;
    }
    powers_.zeros(powers.n_rows, width);
    powers_.cols(arma::conv_to<arma::uvec>::from(serial)) = powers;
}

arma::mat Dependence::among(const network::Tile& tile) const {
    if (powers_.empty()) {
        return {};
    }
    arma::mat factors = network::products_of(powers_, powers_, tile);
    return factors.transform([&](double factor) { return scale_ * std::max(1.0, factor); });
}

arma::mat dependence_factors(const arma::mat& residuals, const Sampling& sampling,
                             Context& context) {
    const arma::uvec all = index_range(0, residuals.n_cols);
    return Dependence(residuals, sampling, context).among({.rows = all, .columns = all});
}

double odds_of_gap(const arma::uchar_mat& observed, std::size_t column) {
    const auto gaps =
        static_cast<double>(std::count(observed.begin_col(column), observed.end_col(column), 0));
    return gaps / std::max(1.0, static_cast<double>(observed.n_rows) - gaps);
}

double cost_of_gaps(double odds, double squared_link) {
    const double link = std::clamp(squared_link, 0.0, 0.9);
    return odds * link / (1.0 - link);
}

void add_cost_of_gaps(arma::mat& factors, const arma::uchar_mat& observed,
                      const std::function<double(std::size_t, std::size_t)>& squared_link) {
    const std::size_t width = observed.n_cols;
    if (observed.empty()) {
        return;
    }
    if (factors.empty()) {
        factors.ones(width, width);
    }
    // costs(i, k) is what the gaps of k cost the pairs of i.
    arma::mat costs(width, width);
    std::vector<double> totals(width);
    for (std::size_t k = 0; k < width; ++k) {
        const double odds = odds_of_gap(observed, k);
        for (std::size_t i = 0; i < width; ++i) {
            totals[i] += costs.at(i, k) = cost_of_gaps(odds, squared_link(i, k));
        }
    }
    for (std::size_t j = 0; j < width; ++j) {
        for (std::size_t i = 0; i < width; ++i) {
            factors.at(i, j) *= 1.0 + totals[i] + totals[j] - costs.at(i, j) - costs.at(j, i);
        }
    }
}

} // namespace ebmlab::significance
