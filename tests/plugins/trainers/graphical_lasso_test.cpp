#include "support/harness.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/trainer.hpp>

#include <boost/test/unit_test.hpp>
#include <numbers>

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

Fit fit_lasso(const SharedSamples& samples, double lambda, const Truth& truth = {}) {
    return checkpoints(fmt::format("{{model: gebm, trainer: {{use: graphical_lasso, lambda: {}}}}}",
                                   lambda),
                       samples, truth)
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

/// The fit without a penalty to speak of, whose precision is the one given.
Fit fit_of(const arma::mat& precision, const arma::mat& edges) {
    const auto samples = std::make_shared<const Samples>(
        Variables::numbered(precision.n_rows, Domain::real),
        Moments::of_covariance(arma::zeros(precision.n_rows), arma::inv_sympd(precision)), 100,
        Sampling{});
    Truth truth;
    truth.edges = share(edges);
    return fit_lasso(samples, 1e-6, truth);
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

BOOST_AUTO_TEST_CASE(a_relative_penalty_follows_the_noise) {
    const SharedSamples samples = samples_of(factor_rows(41, 10));
    const Fit relative =
        checkpoints("{model: gebm, trainer: {use: graphical_lasso, lambda: 2, relative: true}}",
                    samples)
            .back();
    const Fit absolute = fit_lasso(samples, 2 * std::sqrt(std::log(10.0) / 40));
    BOOST_TEST(deviation(couplings_of(relative.state), couplings_of(absolute.state)) < 1e-9);
}

BOOST_AUTO_TEST_CASE(resumes_bit_for_bit_and_admits_a_short_run) {
    const auto model = make<Model>("gebm");
    const Objective objective(samples_of(Random(2, 0).normals(200, 300)));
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
                         couplings_of(trainer->train(problem, context).checkpoint)) == 0.0);
    const Step cut = make<Trainer>("{use: graphical_lasso, sweeps: 1}")->train(problem, context);
    BOOST_TEST(!cut.ending->converged);
    BOOST_TEST(couplings_of(cut.checkpoint).is_sympd());
}

BOOST_AUTO_TEST_CASE(sparse_fits_are_scored) {
    // Ranked by strength, the pairs are: true, false, true, and three zeros of which one is true.
    const arma::mat precision{{1, .4, .3, 0}, {.4, 1, -.2, 0}, {.3, -.2, 1, 0}, {0, 0, 0, 1}};
    const Fit fit = fit_of(precision, {{0, 1, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 0}});
    for (const auto& [metric, expected] : std::vector<std::pair<const char*, double>>{
             {"edge_precision", 2.0 / 3},
             {"{use: edge_precision, threshold: 0.25}", 0.5},
             {"{use: edge_precision, threshold: 0.9}", 0.0},
             {"{use: edge_recall, threshold: 0.25}", 1.0 / 3},
             {"{use: edge_f1, threshold: 0.25}", 0.4},
             {"edge_auprc", (1.0 + (2.0 / 3) + 0.5) / 3}}) {
        BOOST_TEST(std::abs(measure(metric, fit) - expected) < 1e-12, metric);
    }
    const double deviance =
        100 * ((4 * std::log(2 * std::numbers::pi)) + 4 - std::log(arma::det(precision)));
    const double price = std::log(100.0) + (4 * 0.25 * std::log(4.0));
    BOOST_TEST(std::abs(measure("{use: ebic, gamma: 0.25}", fit) - deviance - (3 * price)) < 1e-5);
    BOOST_CHECK_THROW(measure("edge_recall", fit_of(precision, arma::zeros(4, 4))), Skipped);
}
