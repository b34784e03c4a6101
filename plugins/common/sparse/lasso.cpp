#include "common/sparse/lasso.hpp"

#include "common/sparse/kernels.hpp"

#include <algorithm>

namespace ebmlab::sparse {
namespace {

void drop_zeros(Coefficients& coefficients) {
    auto& [places, values] = coefficients;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < places.size(); ++k) {
        places[kept] = places[k];
        values[kept] = values[k];
        kept += values[k] != 0.0 ? 1 : 0;
    }
    places.resize(kept);
    values.resize(kept);
}

/// Both lists of places ascend, and so does the result.
void insert_zeros(std::span<const std::uint32_t> entering, Coefficients& coefficients) {
    auto& [places, values] = coefficients;
    std::size_t old = places.size();
    places.resize(old + entering.size());
    values.resize(places.size());
    for (std::size_t left = entering.size(); left > 0;) {
        const std::size_t last = old + left - 1;
        if (old > 0 && places[old - 1] > entering[left - 1]) {
            --old;
            places[last] = places[old];
            values[last] = values[old];
        } else {
            places[last] = entering[--left];
            values[last] = 0.0;
        }
    }
}

} // namespace

const std::vector<double>& Lasso::solve(const Problem& problem, Coefficients& coefficients,
                                        double tolerance) {
    if (problem.forecast != nullptr && !coefficients.places.empty()) {
        admit(problem, problem.forecast, -tolerance, coefficients);
    }
    constexpr int most_rounds = 100;
    for (int round = 1;; ++round) {
        copy_block(problem, coefficients);
        solve_block(coefficients.values, tolerance);
        drop_zeros(coefficients);
        multiply(problem, coefficients);
        if (round == most_rounds || !admit(problem, product_.data(), tolerance, coefficients)) {
            return product_;
        }
    }
}

const std::vector<double>& Lasso::solve(const Problem& problem, std::span<double> coefficients,
                                        double tolerance) {
    Coefficients active;
    for (std::uint32_t i = 0; i < coefficients.size(); ++i) {
        if (coefficients[i] != 0.0) {
            active.places.push_back(i);
            active.values.push_back(std::exchange(coefficients[i], 0.0));
        }
    }
    solve(problem, active, tolerance);
    for (std::size_t k = 0; k < active.places.size(); ++k) {
        coefficients[active.places[k]] = active.values[k];
    }
    return product_;
}

/// Makes active those that `fitted` leaves beyond their penalty, and says whether there were any.
bool Lasso::admit(const Problem& problem, const double* fitted, double margin,
                  Coefficients& active) {
    beyond_.resize(problem.target.size());
    const std::size_t count = find_beyond(problem.target, fitted, problem.penalties.data(),
                                          problem.scale, margin, beyond_.data());
    entering_.clear();
    std::ranges::set_difference(std::span(beyond_).first(count), active.places,
                                std::back_inserter(entering_));
    std::erase(entering_, problem.excluded);
    // Among correlated variables nearly all violate at first, and the worst few cure the others.
    if (const std::size_t most = 48 + active.places.size(); entering_.size() > most) {
        std::ranges::nth_element(entering_, entering_.begin() + static_cast<std::ptrdiff_t>(most),
                                 std::greater{}, [&](std::uint32_t i) {
                                     return std::abs(problem.target[i] - fitted[i]) -
                                            (problem.scale * problem.penalties[i]);
                                 });
        entering_.resize(most);
        std::ranges::sort(entering_);
    }
    insert_zeros(entering_, active);
    return !entering_.empty();
}

void Lasso::copy_block(const Problem& problem, const Coefficients& active) {
    const std::vector<std::uint32_t>& places = active.places;
    const std::size_t size = places.size();
    const std::size_t stride = (size + block_padding - 1) / block_padding * block_padding;
    block_.resize(std::max(block_.size(), size * stride));
    residual_.assign(stride, 0.0);
    penalties_.resize(size);
    columns_.resize(size);
    // Each pair is read once, as W is far from the cache.
    const auto copy_pairs = [&](std::size_t k, std::size_t count) {
        const double* column = problem.gram.colptr(places[k]);
        double* const block = block_.data();
        for (std::size_t i = 0; i < count; ++i) {
            block[(i * stride) + k] = block[(k * stride) + i] = column[places[i]];
        }
    };
    for (std::size_t k = 0; k < size; ++k) {
        copy_pairs(k, k + 1);
        columns_[k] = &block_[k * stride];
        std::ranges::fill(std::span(block_).subspan((k * stride) + size, stride - size), 0.0);
        penalties_[k] = problem.scale * problem.penalties[places[k]];
        residual_[k] = problem.target[places[k]];
    }
    for (std::size_t k = 0; k < size && places[k] < problem.excluded; ++k) {
        if (places[k] + problem.unmirrored >= problem.excluded) {
            copy_pairs(k, size);
        }
    }
    subtract_columns(active.values.data());
}

/// From the residual.
void Lasso::subtract_columns(const double* factors) {
    shift_.resize(residual_.size());
    combine_columns(columns_, factors, shift_);
    std::ranges::transform(residual_, shift_, residual_.begin(), std::minus{});
}

void Lasso::solve_block(std::span<double> values, double tolerance) {
    // Descent crawls on strongly correlated variables. A Newton step costs about this many passes.
    const std::size_t patience = 8 + (values.size() / 8);
    constexpr std::size_t most_passes = 10'000;
    for (std::size_t pass = 1; pass < most_passes; ++pass) {
        if (descend(block_.data(), penalties_.data(), values, residual_) <= tolerance) {
            return;
        }
        if (pass % patience == 0) {
            newton_step(values);
        }
    }
}

/// Heads for the optimum with today's signs, and stops where the first of them would change.
void Lasso::newton_step(std::span<double> values) {
    const std::size_t stride = residual_.size();
    std::vector<std::size_t> support;
    std::vector<double> step;
    for (std::size_t k = 0; k < values.size(); ++k) {
        if (values[k] != 0.0) {
            support.push_back(k);
            step.push_back(residual_[k] - std::copysign(penalties_[k], values[k]));
        }
    }
    arma::mat factor(support.size(), support.size());
    for (std::size_t j = 0; j < support.size(); ++j) {
        for (std::size_t i = j; i < support.size(); ++i) {
            factor.at(i, j) = block_[(support[j] * stride) + support[i]];
        }
    }
    char lower = 'L';
    auto order = static_cast<arma::blas_int>(support.size());
    arma::blas_int sides = 1;
    arma::blas_int failure = 1;
    if (order > 0) {
        arma::lapack::posv(&lower, &order, &sides, factor.memptr(), &order, step.data(), &order,
                           &failure);
    }
    if (failure != 0) {
        return;
    }
    double length = 1.0;
    for (std::size_t i = 0; i < support.size(); ++i) {
        if (values[support[i]] * step[i] < 0.0) {
            length = std::min(length, -values[support[i]] / step[i]);
        }
    }
    columns_.clear();
    for (std::size_t i = 0; i < support.size(); ++i) {
        step[i] *= length;
        values[support[i]] += step[i];
        columns_.push_back(&block_[support[i] * stride]);
    }
    subtract_columns(step.data());
}

void Lasso::multiply(const Problem& problem, const Coefficients& active) {
    columns_.clear();
    for (const std::uint32_t place : active.places) {
        columns_.push_back(problem.gram.colptr(place));
    }
    product_.resize(problem.target.size());
    combine_columns(columns_, active.values.data(), product_);
    for (std::size_t row = problem.excluded - problem.unmirrored; row < problem.excluded; ++row) {
        const double* newer = problem.gram.colptr(row);
        double sum = 0.0;
        for (std::size_t k = 0; k < active.places.size(); ++k) {
            sum += active.values[k] * newer[active.places[k]];
        }
        product_[row] = sum;
    }
}

} // namespace ebmlab::sparse
