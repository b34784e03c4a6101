#include "common/significance/pair_tests.hpp"

#include <numbers>

namespace ebmlab::significance {
namespace {

/// How many pairs have a test, and the median of their errors.
std::pair<std::size_t, double> count_tested(const PairTests& tests) {
    if (tests.shortlist) {
        return {tests.shortlist->tested, tests.shortlist->median_error};
    }
    std::vector<double> errors;
    for (const PairTest& test : tests.pairs) {
        if (!std::isnan(test.z)) {
            errors.push_back(test.error);
        }
    }
    const auto middle = errors.begin() + (std::ssize(errors) / 2);
    std::ranges::nth_element(errors, middle);
    return {errors.size(), errors.empty() ? arma::datum::nan : *middle};
}

} // namespace

PairTest PairTests::at(std::size_t first, std::size_t second) const {
    const std::size_t place = place_of(first, second);
    if (!shortlist) {
        return pairs[place];
    }
    PairTest test = shortlist->test(first, second);
    const std::vector<ListedPair>& listed = shortlist->listed;
    if (const auto found = std::ranges::lower_bound(
            listed, place, {}, [](const ListedPair& pair) { return pair.place(); });
        found != listed.end() && found->place() == place) {
        test.q_value = found->q_value;
    }
    return test;
}

double p_value_of(double z) {
    return std::erfc(std::abs(z) / std::numbers::sqrt2);
}

double z_of(double p_value) {
    // Newton's steps on log p, which is concave, come down from above without overshooting.
    double z = std::sqrt(-2.0 * std::log(p_value));
    for (double step = 1.0; step > 1e-9;) {
        const double own = p_value_of(z);
        const double density =
            std::exp(-0.5 * z * z) * std::numbers::inv_sqrtpi * std::numbers::sqrt2;
        step = std::log(p_value / own) * own / density;
        z -= step;
    }
    return z;
}

void set_q_values(std::vector<PairTest>& tests) {
    std::vector<std::pair<double, std::size_t>> sizes;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (!std::isnan(tests[i].z)) {
            sizes.emplace_back(std::abs(tests[i].z), i);
        }
    }
    std::ranges::sort(sizes);
    const auto count = static_cast<double>(sizes.size());
    double rank = count;
    double least = 1.0;
    for (const auto& [size, place] : sizes) {
        least = std::min(least, p_value_of(size) * count / rank--);
        tests[place].q_value = least;
    }
}

Discoveries discover(const PairTests& tests, double rate) {
    Discoveries found;
    double largest_q = 0.0;
    tests.for_each_listed([&](const ListedPair& pair) {
        if (pair.q_value <= rate) {
            found.edges.push_back(
                {pair.first, pair.second, tests.at(pair.first, pair.second).estimate});
            largest_q = std::max(largest_q, pair.q_value);
        }
    });
    network::sort_by_strength(found.edges);
    const auto [tested, median_error] = count_tested(tests);
    found.tested = tested;
    if (tested == 0) {
        found.least_z = found.weakest_visible = arma::datum::inf;
        return found;
    }
    const auto count = static_cast<double>(found.edges.size());
    found.false_count = largest_q * count;
    found.least_z =
        z_of(std::max(rate * std::max(count, 1.0) / static_cast<double>(found.tested), 1e-290));
    found.weakest_visible = found.least_z * median_error;
    if (tests.domain == Domain::real && found.weakest_visible >= 1.0) {
        found.weakest_visible = arma::datum::inf;
    }
    if (!found.edges.empty()) {
        found.weakest_visible =
            std::min(found.weakest_visible, std::abs(found.edges.back().strength));
    }
    return found;
}

std::string false_count_words(double count) {
    return count < 0.5 ? "fewer than one is expected to be false"
                       : fmt::format("about {:.0f} of them may be false", std::round(count));
}

} // namespace ebmlab::significance
