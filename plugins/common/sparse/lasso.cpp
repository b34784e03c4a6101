#include "common/sparse/lasso.hpp"

#include <algorithm>
#include <cblas.h>

namespace ebmlab::sparse {
namespace {

void add_multiple(double factor, const double* column, std::vector<double>& sum) {
    cblas_daxpy(static_cast<blasint>(sum.size()), factor, column, 1, sum.data(), 1);
}

} // namespace

const std::vector<double>& Lasso::solve(const Problem& problem, std::span<double> coefficients,
                                        double tolerance) {
    active_.clear();
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
        if (coefficients[i] != 0.0) {
            active_.push_back(i);
        }
    }
    constexpr int most_rounds = 100;
    for (int round = 1;; ++round) {
        solve_active(problem, coefficients, tolerance);
        std::erase_if(active_, [&](std::size_t i) { return coefficients[i] == 0.0; });
        product_.assign(coefficients.size(), 0.0);
        for (const std::size_t i : active_) {
            add_multiple(coefficients[i], problem.gram.colptr(i), product_);
        }
        if (round == most_rounds || !admit_violators(problem, coefficients, tolerance)) {
            return product_;
        }
    }
}

bool Lasso::admit_violators(const Problem& problem, std::span<const double> coefficients,
                            double tolerance) {
    std::vector<std::pair<double, std::size_t>> violators;
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
        const double excess = std::abs(problem.target[i] - product_[i]) - problem.penalties[i];
        if (excess > tolerance && coefficients[i] == 0.0 && i != problem.excluded) {
            violators.emplace_back(excess, i);
        }
    }
    // Among correlated variables nearly all violate at first, and the worst few cure the others.
    const std::size_t admitted = std::min(violators.size(), 48 + active_.size());
    std::ranges::nth_element(violators, violators.begin() + static_cast<std::ptrdiff_t>(admitted),
                             std::greater{});
    for (std::size_t k = 0; k < admitted; ++k) {
        active_.push_back(violators[k].second);
    }
    std::ranges::sort(active_);
    return admitted > 0;
}

void Lasso::solve_active(const Problem& problem, std::span<double> coefficients, double tolerance) {
    const std::size_t size = active_.size();
    block_.resize(size * size);
    values_.resize(size);
    residual_.resize(size);
    penalties_.resize(size);
    for (std::size_t k = 0; k < size; ++k) {
        const double* column = problem.gram.colptr(active_[k]);
        double* copy = &block_[k * size];
        for (std::size_t i = 0; i < size; ++i) {
            copy[i] = column[active_[i]];
        }
        values_[k] = coefficients[active_[k]];
        penalties_[k] = problem.penalties[active_[k]];
        residual_[k] = problem.target[active_[k]];
    }
    for (std::size_t k = 0; k < size; ++k) {
        add_multiple(-values_[k], &block_[k * size], residual_);
    }
    // Descent crawls on strongly correlated variables. A Newton step costs about this many passes.
    const std::size_t patience = 8 + (size / 8);
    constexpr std::size_t most_passes = 10'000;
    for (std::size_t pass = 1; pass < most_passes && descend() > tolerance; ++pass) {
        if (pass % patience == 0) {
            newton_step();
        }
    }
    for (std::size_t k = 0; k < size; ++k) {
        coefficients[active_[k]] = values_[k];
    }
}

/// One pass of coordinate descent. Returns the largest move.
double Lasso::descend() {
    double largest = 0.0;
    for (std::size_t k = 0; k < values_.size(); ++k) {
        const double free = values_[k] + residual_[k];
        const double value = free - std::clamp(free, -penalties_[k], penalties_[k]);
        if (const double move = value - values_[k]; move != 0.0) {
            add_multiple(-move, &block_[k * values_.size()], residual_);
            values_[k] = value;
            largest = std::max(largest, std::abs(move));
        }
    }
    return largest;
}

/// Heads for the optimum with today's signs, and stops where the first of them would change.
void Lasso::newton_step() {
    const std::size_t size = values_.size();
    std::vector<std::size_t> support;
    std::vector<double> step;
    for (std::size_t k = 0; k < size; ++k) {
        if (values_[k] != 0.0) {
            support.push_back(k);
            step.push_back(residual_[k] - std::copysign(penalties_[k], values_[k]));
        }
    }
    arma::mat factor(support.size(), support.size());
    for (std::size_t j = 0; j < support.size(); ++j) {
        for (std::size_t i = j; i < support.size(); ++i) {
            factor.at(i, j) = block_[(support[j] * size) + support[i]];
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
        if (values_[support[i]] * step[i] < 0.0) {
            length = std::min(length, -values_[support[i]] / step[i]);
        }
    }
    for (std::size_t i = 0; i < support.size(); ++i) {
        values_[support[i]] += length * step[i];
        add_multiple(-length * step[i], &block_[support[i] * size], residual_);
    }
}

} // namespace ebmlab::sparse
