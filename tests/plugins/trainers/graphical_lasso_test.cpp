#include "common/sparse/components.hpp"
#include "support/harness.hpp"
#include "support/last_step.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/trainer.hpp>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(graphical_lasso_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

Fit fit_lasso(const SharedSamples& samples, double lambda) {
    return checkpoints(fmt::format("{{model: gebm, trainer: {{use: graphical_lasso, lambda: {}}}}}",
                                   lambda),
                       samples)
        .back();
}

const arma::mat& couplings_of(const SharedState& state) {
    return state->as<Couplings>().couplings();
}

/// How far the fit is from the conditions that make it the optimum.
double violation(const SharedSamples& samples, double lambda) {
    const arma::mat precision = couplings_of(fit_lasso(samples, lambda).state);
    const arma::mat gradient = arma::inv_sympd(precision) - samples->moments()->covariance();
    arma::mat expected = arma::clamp(gradient, -lambda, lambda);
    const arma::uvec edges = arma::find(precision);
    expected(edges) = lambda * arma::sign(precision(edges));
    expected.diag().zeros();
    return deviation(gradient, expected);
}

/// Variables that share one strong factor, as returns of stocks do.
arma::mat factor_rows(std::size_t count, std::size_t width) {
    Random random(7, 0);
    arma::mat rows = 0.5 * random.normals(count, width);
    rows.each_col() += random.normals(count, 1);
    return rows;
}

/// Variables whose places are equal modulo 3 form two groups of 20, and 20 that are unrelated.
arma::mat interleaved_rows() {
    Random random(3, 0);
    arma::mat rows = random.normals(2000, 60);
    const arma::mat factors = random.normals(2000, 2);
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        if (column % 3 < 2) {
            rows.col(column) += factors.col(column % 3);
        }
    }
    return rows;
}

} // namespace

BOOST_AUTO_TEST_CASE(matches_the_reference) {
    const Fit fit = fit_lasso(samples_of(reference_matrix("gaussian_samples.csv"), false), 0.1);
    const arma::mat expected =
        reference_values("gaussian.json", {"graphical_lasso lambda=0.1 couplings"});
    BOOST_TEST(deviation(couplings_of(fit.state), expected) < 1e-6);
    BOOST_TEST(arma::accu((couplings_of(fit.state) == 0) != (expected == 0)) == 0U);
}

BOOST_AUTO_TEST_CASE(reaches_the_optimum_on_hard_data) {
    BOOST_TEST(violation(samples_of(factor_rows(300, 80)), 0.02) < 1e-5);
    BOOST_TEST(violation(samples_of(factor_rows(20, 60)), 0.01) < 1e-5);
    arma::mat awkward = factor_rows(50, 8);
    awkward.col(1) = awkward.col(0);
    awkward.col(2) *= 1e-4;
    BOOST_TEST(violation(samples_of(awkward), 0.05) < 1e-5);
    BOOST_TEST(violation(samples_of(awkward), 100) < 1e-12);
    awkward.col(3).fill(2.0);
    BOOST_TEST(couplings_of(fit_lasso(samples_of(awkward), 0.05).state).is_sympd());
}

BOOST_AUTO_TEST_CASE(reaches_the_optimum_at_any_width) {
    for (const std::size_t width : {1, 2, 3, 15, 16, 17, 33, 63, 65, 259}) {
        BOOST_TEST(violation(samples_of(factor_rows(100, width)), 0.08) < 1e-5, width);
    }
}

BOOST_AUTO_TEST_CASE(components_follow_chains_of_links_in_any_order) {
    sparse::Components components(7);
    components.link(5, 6);
    components.link(1, 4);
    components.link(3, 0);
    components.link(6, 4);
    components.link(5, 1);
    std::string listed;
    for (const arma::uvec& members : components.members()) {
        members.for_each([&](arma::uword i) { listed += std::to_string(i); });
        listed += ' ';
    }
    BOOST_TEST(listed == "03 1456 2 ");
}

BOOST_AUTO_TEST_CASE(separate_components_make_the_optimum_of_the_whole) {
    BOOST_TEST(violation(samples_of(interleaved_rows()), 0.3) < 1e-5);
}

BOOST_AUTO_TEST_CASE(the_limits_count_what_the_penalty_leaves) {
    const SharedSamples samples = samples_of(interleaved_rows());
    const auto fit = [&](std::string_view settings) {
        checkpoints(fmt::format("{{model: gebm, trainer: {{use: graphical_lasso, {}}}}}", settings),
                    samples);
    };
    BOOST_CHECK_NO_THROW(fit("lambda: 0.3, max_variables: 20, max_pairs: 380"));
    BOOST_CHECK_THROW(fit("lambda: 0.3, max_variables: 19"), Skipped);
    BOOST_CHECK_THROW(fit("lambda: 0.3, max_pairs: 379"), Skipped);
    BOOST_CHECK_THROW(fit("lambda: 0.01, max_variables: 20"), Skipped);
}

BOOST_AUTO_TEST_CASE(a_penalty_in_sampling_errors_follows_the_noise_and_the_units) {
    arma::mat rows = factor_rows(41, 10);
    rows.each_row() /= arma::stddev(rows, 1);
    const arma::rowvec scales = arma::logspace<arma::rowvec>(-3, 2, 10);
    const Fit scaled = checkpoints("{model: gebm, trainer: {use: graphical_lasso, lambda: 2, "
                                   "lambda_units: sampling_error}}",
                                   samples_of(rows.each_row() % scales))
                           .back();
    const Fit standard = fit_lasso(samples_of(rows), 2 * std::sqrt(std::log(10.0) / 40));
    BOOST_TEST(deviation(couplings_of(scaled.state) % (scales.t() * scales),
                         couplings_of(standard.state)) < 1e-6);
}

BOOST_AUTO_TEST_CASE(resumes_bit_for_bit_and_admits_a_short_run) {
    const auto model = make<Model>("gebm");
    // One component is wider than a step, and two equal columns of little variance make another.
    arma::mat rows = Random(2, 0).normals(200, 302);
    rows.col(301) *= 0.45;
    rows.col(0) = rows.col(301);
    const Objective objective(samples_of(rows));
    const Problem problem{.model = *model, .objective = objective};
    const auto trainer = make<Trainer>("{use: graphical_lasso, lambda: 0.15}");
    TestContext context;
    Step step;
    for (Archive archive; !step.ending;) {
        const auto run = trainer->start(problem, context);
        if (!archive.entries().empty()) {
            run->restore(archive);
        }
        step = run->advance(context);
        run->save(archive);
    }
    BOOST_TEST(step.ending->converged);
    BOOST_TEST(deviation(couplings_of(step.checkpoint),
                         couplings_of(last_step(*trainer, problem, context).checkpoint)) == 0.0);
    const Step cut =
        last_step(*make<Trainer>("{use: graphical_lasso, iterations: 1}"), problem, context);
    BOOST_TEST(!cut.ending->converged);
    BOOST_TEST(couplings_of(cut.checkpoint).is_sympd());
}

BOOST_AUTO_TEST_SUITE_END()
