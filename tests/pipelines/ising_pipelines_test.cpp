#include "plugins/ising_cases.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(ising_pipelines_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

/// Rare spikes that share a fluctuating drive, as 0 and 1. No pairwise model made them.
arma::mat bursts(std::size_t count, std::size_t width) {
    Random random(5, 0);
    const arma::vec drive = 0.01 + (0.2 * arma::pow(random.uniforms(count, 1), 4));
    return arma::conv_to<arma::mat>::from(random.uniforms(count, width) <
                                          arma::repmat(drive, 1, width));
}

Outcome fit_rows(const arma::mat& rows) {
    const TempFolder folder;
    Outcome outcome = ebmlab_command({"fit", folder.write_rows("rows.csv", rows), "-o", "out"});
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome;
}

Outcome on_a_small_lattice(const std::string& estimator) {
    return run_pipeline("version: 1\ndata: {use: ising_lattice, side: 4, beta: 0.1, samples: 200}\n"
                        "metrics: [{use: coupling_error, norm: frobenius}]\nestimators:\n  e: " +
                        estimator);
}

} // namespace

BOOST_AUTO_TEST_CASE(the_recipe_keeps_a_pseudolikelihood_fit_that_samples_well_in_either_coding) {
    const arma::mat spins = exact_spins(reference_energy(), 4000);
    const Outcome signs = fit_rows(spins);
    const Outcome bits = fit_rows((spins + 1.0) / 2.0);
    BOOST_TEST(read_text(bits.file("couplings.csv")) == read_text(signs.file("couplings.csv")));
    BOOST_TEST(read_text(bits.file("fields.csv")) == read_text(signs.file("fields.csv")));
    BOOST_TEST(bits.out.find("`pseudolikelihood` was chosen") != std::string::npos);
    // One standard error is about 0.02.
    BOOST_TEST(deviation(bits.table("couplings").numbers("x1"),
                         reference_energy().couplings.col(0)) < 0.08);
}

BOOST_AUTO_TEST_CASE(the_recipe_passes_over_a_runaway_fit_and_its_samples_match_the_data) {
    const arma::mat rows = bursts(30000, 24);
    const Outcome fitted = fit_rows(rows);
    BOOST_TEST(fitted.values("pseudolikelihood", "sample_check")(0) > 0.1);
    BOOST_TEST(fitted.out.find("`pseudolikelihood` was chosen") == std::string::npos);

    // A pairwise model has these correlations through a rare mode with most units on, which a
    // single lucky chain must not inflate.
    for (int seed = 1; seed <= 8; ++seed) {
        BOOST_REQUIRE(
            ebmlab_command({"sample", fitted.file("model.h5"), "-n", "20000", "--force", "--seed",
                            std::to_string(seed), "-o", fitted.file("drawn.csv")})
                .status == 0);
        const Table drawn = fitted.table("drawn");
        arma::vec active(drawn.size());
        for (const std::string& name : drawn.columns()) {
            active += drawn.numbers(name);
        }
        // The variance of the number of active units sums all pair correlations.
        const arma::vec expected = arma::sum(rows, 1);
        BOOST_TEST(arma::mean(active) == arma::mean(expected), boost::test_tools::tolerance(0.08));
        BOOST_TEST(arma::stddev(active) == arma::stddev(expected),
                   boost::test_tools::tolerance(0.15));
    }
}

BOOST_AUTO_TEST_CASE(the_recipe_fits_and_scores_a_silent_unit_and_an_exclusive_pair) {
    const Outcome fitted = fit_rows(spins_with_gaps());
    const Table fields = fitted.table("fields");
    BOOST_TEST(fields.size() == 6U);
    BOOST_TEST(fields.numbers(fields.columns().back()).is_finite());
    BOOST_TEST(fitted.table("couplings").numbers("x2").is_finite());

    // These rows hold outcomes that the training rows never showed.
    const Outcome scored =
        ebmlab_command({"score", fitted.file("model.h5"),
                        fitted.work->write_rows("new.csv", reference_spins()->rows())});
    BOOST_REQUIRE_MESSAGE(scored.status == 0, scored.err);
    const double score = std::stod(scored.out.substr(scored.out.find(",,") + 2));
    BOOST_TEST((score < -0.6 && score > -3.0));
}

BOOST_AUTO_TEST_CASE(the_lattice_overfits_and_the_stein_stop_is_within_five_percent_of_the_best) {
    const Outcome outcome =
        ebmlab_command({"run", source_path("pipelines/overfitting/ising_early_stopping.yaml"),
                        "repeats=1", "sweep={data.samples: [500]}", "-o", "out"});
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    const auto error = [&](const char* name) { return outcome.values(name, "coupling_error")(0); };
    // From an independent implementation; the tolerances are four deviations between draws.
    BOOST_TEST(std::abs(error("plain") - 3.61) < 0.4);
    BOOST_TEST(std::abs(error("polynomial_fit") - 1.59) < 0.25);
    BOOST_TEST(std::abs(error("best_stop") - 1.40) < 0.04);
    BOOST_TEST(std::abs(error("best_l1_pseudolikelihood") - 1.31) < 0.08);
    BOOST_TEST(error("stein_stop") < 1.05 * error("best_stop"));
}

BOOST_AUTO_TEST_CASE(correctors_and_the_gcv_stop_lower_the_error_of_both_models) {
    for (const std::string parts : {"model: mean_field_bm, trainer: spectral_flow",
                                    "model: boltzmann_machine, trainer: {use: gradient_ascent, "
                                    "steps: 500, sampler: gibbs}"}) {
        const auto error = [&](const std::string& more) {
            const Outcome outcome = on_a_small_lattice(fmt::format("{{{}, {}}}", parts, more));
            BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
            return outcome.values("e", "coupling_error")(0);
        };
        const double plain = error("correctors: []");
        for (const char* remedy :
             {"correctors: [{use: l2, lambda: 1}]", "correctors: [polynomial_fit]",
              "correctors: [{use: pseudocount, count: 200}]",
              "select: {by: {use: gcv_log_likelihood, surrogate: mean_field_bm}}"}) {
            BOOST_TEST(error(remedy) < 0.95 * plain, parts << " with " << remedy);
        }
    }
}

BOOST_AUTO_TEST_CASE(parts_that_make_no_sense_together_are_refused) {
    for (const auto& [estimator, named] :
         {std::pair{"{correctors: [{use: l2, as: shrinkage}], model: mean_field_bm, trainer: "
                    "closed_form}",
                    "as: penalty"},
          {"{correctors: [pseudocount], model: gebm, trainer: closed_form}", "binary"},
          {"{correctors: [pseudocount], model: boltzmann_machine, trainer: pseudolikelihood}",
           "pseudocount"},
          {"{correctors: [pseudocount], model: boltzmann_machine, trainer: {use: gradient_ascent, "
           "batch: 10}}",
           "pseudocount"},
          {"{model: {use: mean_field_bm, diagonal: zero}, trainer: closed_form}", "closed_form"}}) {
        const Outcome outcome = on_a_small_lattice(estimator);
        BOOST_TEST(outcome.status == 2, estimator);
        BOOST_TEST(outcome.err.find(named) != std::string::npos, outcome.err);
    }
}

BOOST_AUTO_TEST_SUITE_END()
