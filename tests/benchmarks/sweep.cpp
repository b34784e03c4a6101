// How the host's time and memory grow with the number of runs, on runs so small that little else
// counts.
#include "support/process.hpp"

#include <iostream>
#include <sys/resource.h>

using namespace ebmlab::test;

namespace {

struct Cost {
    double seconds;
    double megabytes;
};

/// The processor time of all children so far, and the peak memory of the largest.
Cost children_cost() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return {.seconds = static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       (static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6),
            .megabytes = static_cast<double>(usage.ru_maxrss) / 1024};
}

Cost cost_of(std::size_t points) {
    const double before = children_cost().seconds;
    const Outcome run = run_pipeline(
        R"(
repeats: 10
data: {use: gaussian_power_law, n: 20}
estimators:
  plain: {model: gebm, trainer: closed_form}
  cleaned: {correctors: [rie], model: gebm, trainer: closed_form}
metrics: [coupling_error, test_log_likelihood]
)",
        {fmt::format("sweep.data.rho={{linear: [2, 4, {}]}}", points), "--threads", "1"});
    if (run.status != 0) {
        throw std::runtime_error(run.err);
    }
    Cost cost = children_cost();
    cost.seconds -= before;
    return cost;
}

} // namespace

int main() {
    std::optional<Cost> smaller;
    for (const std::size_t points : {10, 100, 1000}) {
        const Cost cost = cost_of(points);
        std::cout << fmt::format("{:6} runs: {:5.2f} s, {:4.0f} MB", 20 * points, cost.seconds,
                                 cost.megabytes);
        if (smaller) {
            std::cout << fmt::format("  ({:.1f} times the time, {:.1f} times the memory)",
                                     cost.seconds / smaller->seconds,
                                     cost.megabytes / smaller->megabytes);
        }
        std::cout << '\n';
        smaller = cost;
    }
}
