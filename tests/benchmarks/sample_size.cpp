// How close the forecast of sample_size comes to the number of rows that simulation finds.
#include "support/harness.hpp"

#include <ebmlab/analysis.hpp>
#include <ebmlab/source.hpp>

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

constexpr std::size_t repeats = 8;
constexpr std::array targets{0.2, 0.1};

struct Case {
    const char* name;
    const char* source;
    double width;
};

Dataset draw(const Case& law, double rows, std::uint64_t seed) {
    TestContext context(seed);
    return make<Source>(fmt::format("{{{}, n: {}, samples: {:.0f}}}", law.source, law.width, rows))
        ->load(context);
}

double simulated_error(const Case& law, double rows) {
    double sum = 0.0;
    for (std::size_t seed = 0; seed < repeats; ++seed) {
        const Dataset data = draw(law, rows, seed);
        const Fit fit = checkpoints("{correctors: [stein_fit], model: gebm, trainer: closed_form}",
                                    data.samples, data.truth)
                            .back();
        sum += measure("coupling_error", fit) * law.width /
               arma::dot(*data.truth.couplings, *data.truth.couplings);
    }
    return std::sqrt(sum / repeats);
}

/// Doubles the rows until the error is below each target in turn, and interpolates.
std::vector<double> simulated_rows(const Case& law) {
    double rows = 2.0 * law.width;
    double error = simulated_error(law, rows);
    double next = simulated_error(law, 2.0 * rows);
    std::vector<double> found;
    for (const double target : targets) {
        while (next > target) {
            rows *= 2.0;
            error = std::exchange(next, simulated_error(law, 2.0 * rows));
        }
        found.push_back(rows * std::exp2(std::log(target / error) / std::log(next / error)));
    }
    return found;
}

std::vector<Table> forecasts(const Case& law, double rho) {
    std::vector<Table> tables;
    for (std::size_t seed = 0; seed < 4; ++seed) {
        const SharedSamples rows = draw(law, rho * law.width, seed).samples;
        TestContext context(seed);
        const DataView view{.raw = rows, .train = rows, .test = nullptr, .truth = nullptr};
        tables.push_back(make<DataAnalysis>("sample_size")
                             ->analyse(view, context)
                             .tables[0]
                             .table.where("method", "cleaned"));
    }
    return tables;
}

} // namespace

int main() {
    const std::vector<Case> cases{
        {"spectrum A", "use: gaussian_power_law", 100},
        {"spectrum B", "use: gaussian_power_law, r: 0.5, beta: 1, gamma: 0.5", 100},
        {"spiked", "use: gaussian_spiked", 100},
        {"sparse network", "use: gaussian_sparse", 100},
        {"three decades", "use: gaussian_power_law, r: 0.7, beta: 0.4, x1: 0.01", 100},
        {"few variables", "use: gaussian_power_law", 20},
        {"white bulk", "use: gaussian_spiked, bulk_range: [1, 1]", 100}};
    fmt::print("population, target: rows by simulation | forecast / simulation on 4 files\n");
    for (const Case& law : cases) {
        const std::vector<double> rows = simulated_rows(law);
        const std::array by_rho{std::pair{2, forecasts(law, 2)}, std::pair{5, forecasts(law, 5)}};
        for (std::size_t k = 0; k < targets.size(); ++k) {
            fmt::print("{:14} {}: {:6.0f}", law.name, targets.at(k), rows[k]);
            for (const auto& [rho, tables] : by_rho) {
                std::vector<double> ratios;
                int covered = 0;
                for (const Table& table : tables) {
                    const Table row = table.where("target", targets.at(k));
                    ratios.push_back(row.at(0, "samples").number() / rows[k]);
                    covered += static_cast<int>(row.at(0, "low").number() <= rows[k] &&
                                                rows[k] <= row.at(0, "high").number());
                }
                const auto [least, most] = std::ranges::minmax(ratios);
                fmt::print(" | rho {}: {:.2f} to {:.2f}, {} in range", rho, least, most, covered);
            }
            fmt::print("\n");
            (void)std::fflush(stdout);
        }
    }
}
