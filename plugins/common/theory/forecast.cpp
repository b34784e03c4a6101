#include "common/theory/forecast.hpp"

#include "common/theory/population.hpp"
#include "common/theory/sample_law.hpp"

namespace ebmlab::theory {
namespace {

/// Replicates of a wider problem are simulated at this width, which only widens the range.
constexpr std::size_t widest_replicate = 200;
/// The curves use at most this many eigenvalues.
constexpr std::size_t widest_spectrum = 1000;
/// How far, in log error, a real cleaning estimator may stray from the theory of the ideal one.
constexpr double cleaning_allowance = 0.05;

/// The spare rows double from point to point, and pass through the data's own.
std::vector<double> count_grid(const arma::vec& population, double count, double least_error) {
    const auto width = static_cast<double>(population.n_elem);
    double spare = count - width;
    while (spare / 2.0 >= std::max(0.25 * width, 20.0)) {
        spare /= 2.0;
    }
    std::vector<double> counts{width + spare};
    // Maximum likelihood is the worst method; the margin leaves room for the range.
    while (counts.back() < 2.0 * count ||
           relative_error(Method::maximum_likelihood, population, width, counts.back()) >
               0.8 * least_error) {
        spare *= 2.0;
        counts.push_back(width + spare);
    }
    return counts;
}

arma::vec log_errors(Method method, const arma::vec& population, double width,
                     const std::vector<double>& counts) {
    arma::vec logs(counts);
    return logs.transform(
        [&](double count) { return std::log(relative_error(method, population, width, count)); });
}

} // namespace

double relative_error(Method method, const arma::vec& population, double width, double count) {
    const double mean = arma::mean(1.0 / population);
    const double mean_square = arma::mean(1.0 / arma::square(population));
    if (method == Method::cleaned) {
        // The floor comes from the eigenvectors' noise. Each eigenvalue must be learnt too, with a
        // relative variance of 2/M, which matters when there are few variables.
        return std::sqrt((SampleLaw(population, count / width).floor() / mean_square) +
                         (2.0 / count));
    }
    // The first two moments of the inverse Wishart law, exact at any size.
    const double spare = count - width;
    const double first = count / (spare - 1.0);
    const double second = first * count * (spare - 1.0 + (width * mean * mean / mean_square)) /
                          (spare * (spare - 3.0));
    return std::sqrt(second - (2.0 * first) + 1.0);
}

Forecast::Forecast(const arma::vec& population, double count, double least_error,
                   std::size_t replicates, Context& context)
    : width_(static_cast<double>(population.n_elem)),
      counts_(count_grid(population, count, least_error)) {
    now_ = arma::abs(arma::vec(counts_) - count).eval().index_min();

    const double rho = count / width_;
    const auto at_most = [&](std::size_t size) {
        return thin(population, std::min<std::size_t>(population.n_elem, size));
    };
    const arma::vec simulated = at_most(widest_replicate);
    std::vector<arma::vec> estimates(replicates);
    const Random random = context.random("forecast");
    context.parallel_for(replicates, [&](std::size_t k) {
        context.check_cancelled();
        const double rows = rho * static_cast<double>(simulated.n_elem);
        estimates[k] =
            estimate_population(draw_sample_spectrum(simulated, rows, random.fork(k)), rho);
    });

    for (const Method method : methods) {
        arma::mat shifts(counts_.size(), replicates);
        context.parallel_for(replicates, [&](std::size_t k) {
            context.check_cancelled();
            shifts.col(k) = log_errors(method, estimates[k], width_, counts_);
        });
        shifts.each_col() -= log_errors(method, simulated, width_, counts_);
        const arma::vec logs = log_errors(method, at_most(widest_spectrum), width_, counts_);
        for (std::size_t point = 0; point < counts_.size(); ++point) {
            // What estimation adds in simulation is taken off the estimate.
            const arma::vec shift = shifts.row(point).t();
            const double value = std::exp(logs[point] - arma::median(shift));
            const double factor = std::exp((2.0 * arma::stddev(shift)) +
                                           (method == Method::cleaned ? cleaning_allowance : 0.0));
            errors_.at(static_cast<std::size_t>(method))
                .push_back({value / factor, value, value * factor});
        }
    }
}

Range Forecast::count_for(Method method, double error) const {
    const std::vector<Range>& curve = errors(method);
    const auto crossing = [&](double Range::* part) {
        if (curve.front().*part <= error) {
            return counts_.front();
        }
        std::size_t after = 1;
        while (after + 1 < curve.size() && curve[after].*part > error) {
            ++after;
        }
        const double share = std::log(error / curve[after - 1].*part) /
                             std::log(curve[after].*part / curve[after - 1].*part);
        return width_ + ((counts_[after - 1] - width_) * std::exp2(share));
    };
    return {crossing(&Range::low), crossing(&Range::value), crossing(&Range::high)};
}

} // namespace ebmlab::theory
