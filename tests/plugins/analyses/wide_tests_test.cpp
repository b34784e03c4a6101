// The tests of edges and the weights of rows in a wide table, held against the dense ones.
#include "common/gaussian/robust_rows.hpp"
#include "common/significance/pair_tests.hpp"
#include "plugins/gaussian_cases.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(wide_tests_test)

using namespace ebmlab;
using namespace ebmlab::test;
using namespace ebmlab::significance;

namespace {

/// More than one tile.
constexpr std::size_t variables = 300;

/// One column for each pair, with -9 for what could not be told.
arma::mat numbers_of(const PairTests& tests) {
    arma::mat numbers(6, network::pair_count(tests.width));
    for (std::size_t second = 1; second < tests.width; ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            const auto [estimate, low, high, error, z, q] = tests.at(first, second);
            numbers.col(place_of(first, second)) = arma::vec{estimate, low, high, error, z, q};
        }
    }
    return numbers.replace(arma::datum::nan, -9.0);
}

RealEvidence evidence_for(const arma::mat& rows, Sampling sampling = {}) {
    const SharedSamples samples = sampled_as(rows, std::move(sampling));
    return {RowView(share(rows)), samples->sampling(), samples->effective_count()};
}

arma::mat with_memory(arma::mat rows, std::size_t columns) {
    for (std::size_t row = 1; row < rows.n_rows; ++row) {
        rows.row(row).head(columns) += 0.8 * rows.row(row - 1).head(columns);
    }
    return rows;
}

std::map<std::string, RealEvidence> cases() {
    const arma::mat rows = chained_rows(80, variables, 1);
    arma::mat events = arma::floor(arma::exp(rows) / 3.0);
    events.col(7).zeros();
    const arma::vec weights = Random(2, 0).uniforms(80, 1) + 0.2;
    return {
        {"plain", evidence_for(rows)},
        {"a factor", evidence_for(chained_rows(40, variables, 2, 1.0))},
        {"rare events and a constant", evidence_for(events)},
        {"tails", evidence_for(rows, {.groups = {}, .weights = weights, .tails = {4.0, weights}})},
        {"gaps", evidence_for(rows, {.groups = {}, .observed = random_gaps(rows, 0.15, 1)})},
        {"some columns with memory", evidence_for(with_memory(rows, 100))},
        {"dependent rows",
         evidence_for(with_memory(rows, variables), {.groups = {}, .effective_fraction = 0.4})}};
}

} // namespace

BOOST_AUTO_TEST_CASE(tests_in_blocks_equal_the_dense_ones_on_any_threads) {
    for (const auto& [name, evidence] : cases()) {
        BOOST_TEST_CONTEXT(name) {
            TestContext context;
            TestContext threaded(1, 3);
            const PairTests dense = test_real_rows(evidence, context);
            const PairTests blocks = test_wide_rows(evidence, 0.1, 1'000'000, context);
            const arma::mat numbers = numbers_of(blocks);
            BOOST_TEST(deviation(numbers, numbers_of(dense)) < 1e-8);
            BOOST_TEST(blocks.is_too_dense == dense.is_too_dense);
            BOOST_TEST(discover(blocks, 0.1).tested == discover(dense, 0.1).tested);
            BOOST_TEST(deviation(numbers_of(test_wide_rows(evidence, 0.1, 1'000'000, threaded)),
                                 numbers) == 0.0);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_short_list_still_has_every_found_edge_with_its_q_value) {
    TestContext context;
    const RealEvidence evidence = evidence_for(chained_rows(80, variables, 1));
    const PairTests dense = test_real_rows(evidence, context);
    const PairTests blocks = test_wide_rows(evidence, 0.1, 10, context);
    const Discoveries expected = discover(dense, 0.1);
    const Discoveries found = discover(blocks, 0.1);
    BOOST_TEST(expected.edges.size() > 200U);
    BOOST_TEST(blocks.shortlist->listed.size() < 2 * expected.edges.size());
    BOOST_TEST_REQUIRE(found.edges.size() == expected.edges.size());
    for (const auto& [first, second, estimate] : expected.edges) {
        BOOST_TEST(std::abs(blocks.at(first, second).q_value - dense.at(first, second).q_value) <
                   1e-8);
    }
    BOOST_TEST(std::abs((found.weakest_visible / expected.weakest_visible) - 1.0) < 1e-3);
    BOOST_TEST(deviation(numbers_of(blocks), numbers_of(dense)) < 5e-3);
}

BOOST_AUTO_TEST_CASE(the_weights_of_heavy_tails_are_the_same_from_factors) {
    arma::mat rows = chained_rows(50, 120, 1, 0.5);
    rows.each_col() /= arma::sqrt(arma::mean(arma::square(Random(2, 0).normals(50, 4)), 1));
    // Its only event is in the row that counts least, so its variance rests on the floor.
    rows.col(3).zeros();
    rows.row(0) *= 20.0;
    rows(0, 3) = 1.0;
    const SharedSamples samples = samples_of(rows);
    const arma::vec floors = gaussian::variance_floors(*samples);
    TestContext context;
    const auto dense = gaussian::robust_rows(*samples, {}, floors, context, false);
    const auto thin = gaussian::robust_rows(*samples, {}, floors, context, true);
    BOOST_TEST_REQUIRE((std::isfinite(dense.nu) && thin.nu == dense.nu));
    BOOST_TEST(thin.samples->moments()->form().factor()->n_rows == 51U);
    BOOST_TEST(deviation(thin.samples->sampling().weights, dense.samples->sampling().weights) <
               1e-8);
    BOOST_TEST(deviation(thin.samples->moments()->covariance(),
                         dense.samples->moments()->covariance()) < 1e-8);
}

BOOST_AUTO_TEST_CASE(z_of_inverts_the_p_value) {
    for (const double z : {0.0, 1e-3, 0.5, z_95, 6.0, 30.0}) {
        BOOST_TEST(std::abs(z_of(p_value_of(z)) - z) < 1e-9);
    }
}

BOOST_AUTO_TEST_SUITE_END()
