// The host's splitting and choosing, against the same done by hand.
#include "support/process.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(selection_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

arma::mat make_rows() {
    Random random(5, 1);
    arma::mat rows = random.normals(40, 8) * (arma::eye(8, 8) + (0.3 * random.normals(8, 8)));
    rows.each_row() %= arma::logspace<arma::rowvec>(-1, 2, 8);
    return rows + 3.0;
}

/// Standardises, adds `lambda` to the correlations' diagonal, and scores in the rows' own units.
double by_hand(const arma::mat& train, const arma::mat& test, double lambda) {
    const arma::mat covariance = arma::cov(train, 1);
    const arma::mat shrunk = covariance + (lambda * arma::diagmat(covariance));
    const arma::mat centred = test.each_row() - arma::mean(train);
    const double energy =
        arma::accu((centred * arma::inv(shrunk)) % centred) / static_cast<double>(test.n_rows);
    return -0.5 * (((arma::log_det_sympd(shrunk) + energy) / 8) + std::log(2 * std::numbers::pi));
}

arma::vec folds_by_hand(const arma::mat& rows, double lambda) {
    arma::vec scores(4);
    for (std::size_t fold = 0; fold < 4; ++fold) {
        arma::mat train = rows;
        train.shed_rows(10 * fold, (10 * fold) + 9);
        scores[fold] = by_hand(train, rows.rows(10 * fold, (10 * fold) + 9), lambda);
    }
    return scores;
}

Outcome run_on(const arma::mat& rows, const std::string& rest) {
    const auto work = std::make_shared<TempFolder>();
    work->write_rows("data.csv", rows);
    work->write("p.yaml",
                "data: {use: file, path: data.csv, order: time}\nprepare: [standardize]\n" + rest);
    return shell(work, "ebmlab run p.yaml -o out");
}

} // namespace

BOOST_AUTO_TEST_CASE(folds_refit_everything_and_best_compares_on_the_same_ones) {
    const arma::mat rows = make_rows();
    const Outcome run = run_on(rows, R"(
estimators:
  plain: {model: gebm, trainer: closed_form}
  ridge:
    correctors: [spectral_l1]
    model: gebm
    trainer: closed_form
    select: {by: test_log_likelihood, folds: 4, over: {correctors.spectral_l1.lambda: [0.001, 0.03, 3]}}
best: {by: test_log_likelihood, folds: 4}
metrics: [train_log_likelihood]
)");
    BOOST_TEST_REQUIRE(run.status == 0, run.err);
    const arma::vec lambdas{0.001, 0.03, 3};
    arma::vec expected = lambdas;
    expected.transform([&](double lambda) { return arma::mean(folds_by_hand(rows, lambda)); });
    const Table selection = run.table("selection");
    BOOST_TEST(deviation(selection.where("stage", "select").numbers("value"), expected) < 1e-10);

    const double lambda = lambdas[expected.index_max()];
    BOOST_TEST(run.values("ridge", "selected.correctors.spectral_l1.lambda")(0) == lambda);
    BOOST_TEST(std::abs(run.values("ridge", "train_log_likelihood")(0) -
                        by_hand(rows, rows, lambda)) < 1e-10);

    const Table plain = selection.where("stage", "best").where("estimator", "plain");
    const arma::vec gap = folds_by_hand(rows, lambda) - folds_by_hand(rows, 0);
    BOOST_TEST(plain.at(0, "chosen").text() == "false");
    BOOST_TEST(std::abs(plain.at(0, "behind").number() - arma::mean(gap)) < 1e-10);
    BOOST_TEST(std::abs(plain.at(0, "behind_error").number() - (arma::stddev(gap) / 2)) < 1e-10);
}

BOOST_AUTO_TEST_CASE(patience_ends_a_walk_once_values_are_clearly_behind) {
    const arma::mat rows = make_rows();
    const arma::vec grid = arma::logspace(-2, 0, 41);
    arma::vec scores = grid;
    scores.transform([&](double lambda) { return arma::mean(folds_by_hand(rows, lambda)); });
    const std::size_t peak = scores.index_max();
    // The peak's neighbours are behind it, but within the noise.
    for (const std::size_t near : {peak - 1, peak + 1}) {
        const arma::vec gap = folds_by_hand(rows, grid(peak)) - folds_by_hand(rows, grid(near));
        BOOST_TEST_REQUIRE(arma::mean(gap) < arma::stddev(gap));
    }
    const std::string lambdas =
        fmt::format("[3, {}, {}, 10, {}, 20, 30, 40]", grid(peak), grid(peak - 1), grid(peak + 1));
    const auto tried = [&](std::string_view patience, std::string_view other_key = "") {
        const Outcome run = run_on(rows, fmt::format(R"(
estimators:
  ridge:
    correctors: [spectral_l1, l2]
    model: gebm
    trainer: closed_form
    select:
      by: test_log_likelihood
      folds: 4
      patience: {}
      over: {{correctors.l2.lambda: [0{}], correctors.spectral_l1.lambda: {}}}
)",
                                                     patience, other_key, lambdas));
        BOOST_TEST_REQUIRE(run.status == 0, run.err);
        return run.table("selection").size();
    };
    BOOST_TEST(tried("null") == 8U);
    BOOST_TEST(tried("1") == 4U);
    BOOST_TEST(tried("2") == 7U);
    BOOST_TEST(tried("1", ", 1e-12") == 8U);
}

BOOST_AUTO_TEST_CASE(a_first_value_that_ties_with_the_next_is_at_no_edge) {
    const auto is_at_edge = [](std::string_view lambdas) {
        const Outcome run = run_on(
            make_rows(),
            fmt::format("estimators: {{e: {{model: gebm, trainer: graphical_lasso, select: {{by: "
                        "train_log_likelihood, over: {{trainer.lambda: {}}}}}}}}}",
                        lambdas));
        BOOST_TEST_REQUIRE(run.status == 0, run.err);
        return contains(run.err, "edge of its grid");
    };
    BOOST_TEST(is_at_edge("[0.1, 0.2, 0.3]"));
    BOOST_TEST(!is_at_edge("[4, 3, 2]"));
}

BOOST_AUTO_TEST_CASE(test_rows_are_the_last_or_rolling_windows) {
    const arma::mat rows = make_rows();
    const std::string rest = "\nestimators: {e: {model: gebm, trainer: closed_form}}\n"
                             "metrics: [test_log_likelihood]";
    BOOST_TEST(
        deviation(run_on(rows, "test: {fraction: 0.25}" + rest).values("e", "test_log_likelihood"),
                  arma::vec{by_hand(rows.head_rows(30), rows.tail_rows(10), 0)}) < 1e-10);

    const Outcome rolling = run_on(rows, "test: {rolling: {train: 20, size: 8}}" + rest);
    const arma::vec expected{by_hand(rows.rows(0, 19), rows.rows(20, 27), 0),
                             by_hand(rows.rows(8, 27), rows.rows(28, 35), 0)};
    BOOST_TEST(deviation(rolling.values("e", "test_log_likelihood"), expected) < 1e-10);
    const Table summary = rolling.table("summary");
    BOOST_TEST(std::abs(summary.at(0, "value").number() - arma::mean(expected)) < 1e-10);
    BOOST_TEST(std::abs(summary.at(0, "error").number() - (arma::range(expected) / 2)) < 1e-10);
    BOOST_TEST(summary.at(0, "finished").number() == 2);
}

BOOST_AUTO_TEST_CASE(missing_cells_take_the_mean_of_the_training_rows_alone) {
    arma::mat holed = make_rows();
    arma::mat filled = holed;
    holed(0, 2) = arma::datum::nan;
    filled(0, 2) = arma::mean(filled.col(2).rows(1, 29));
    const TempFolder folder;
    const Outcome run = run_pipeline(R"(
data: {use: file, order: time, missing: mean}
test: {fraction: 0.25}
estimators: {e: {model: gebm, trainer: closed_form}}
metrics: [test_log_likelihood]
)",
                                     {"data.path=" + folder.write_rows("data.csv", holed)});
    BOOST_TEST(deviation(run.values("e", "test_log_likelihood"),
                         arma::vec{by_hand(filled.head_rows(30), filled.tail_rows(10), 0)}) <
               1e-10);
}

BOOST_AUTO_TEST_CASE(a_candidate_skipped_in_a_fold_is_not_ranked) {
    // Ten rows give full rank, but the eight of a fold do not.
    const Outcome run = run_on(make_rows().head_rows(10), R"(
estimators:
  plain: {model: gebm, trainer: closed_form}
  shrunk: {correctors: [ledoit_wolf], model: gebm, trainer: closed_form}
best: {by: test_log_likelihood, folds: 5}
)");
    BOOST_TEST(run.status == 0);
    BOOST_TEST(contains(run.err, "plain: It is not ranked"), run.err);
    BOOST_TEST(run.table("selection").size() == 1U);
}

BOOST_AUTO_TEST_CASE(choices_that_saw_the_truth_or_the_test_rows_are_oracles) {
    const Outcome run = run_pipeline(R"(
data: {use: gaussian_power_law, n: 20, rho: 4}
estimators:
  truth: &flow {model: gebm, trainer: {use: spectral_flow, times: {log: [0.1, 1000, 9]}}, select: {by: coupling_error}}
  test: {<<: *flow, select: {by: test_log_likelihood}}
  folds: {<<: *flow, select: {by: test_log_likelihood, folds: 3}}
  edge: {<<: *flow, select: {by: train_log_likelihood}, trainer: {use: spectral_flow, times: [1, 2, 3]}}
  floor: {correctors: [oracle_couplings], model: gebm, trainer: closed_form}
metrics: [coupling_error]
)");
    BOOST_TEST_REQUIRE(run.status == 0, run.err);
    std::string marks;
    for (const Table& rows : run.table("results").group_by({"estimator"})) {
        marks += rows.at(0, "oracle").str() + ' ';
    }
    BOOST_TEST(marks == "true true false false true ");
    const Table curve = run.table("curves").where("estimator", "truth");
    BOOST_TEST(run.values("truth", "coupling_error")(0) == curve.numbers("value").min());
    BOOST_TEST(run.values("truth", "selected.time")(0) ==
               curve.numbers("time")(curve.numbers("value").index_min()));
    BOOST_TEST(contains(run.err, "edge: The chosen time, 3, is at the edge"), run.err);
}

BOOST_AUTO_TEST_CASE(first_takes_the_first_estimator_that_meets_the_requirements) {
    const Outcome run = run_on(make_rows(), R"(
estimators:
  heavy: {correctors: [{use: spectral_l1, lambda: 10}], model: gebm, trainer: closed_form}
  plain: {model: gebm, trainer: closed_form}
  unused: {model: gebm, trainer: closed_form}
best: {by: first, rest: skip, require: {train_energy: {at_least: 0.9}}}
metrics: [train_energy]
)");
    BOOST_TEST(run.table("selection").where("chosen", true).at(0, "estimator").text() == "plain");
    BOOST_TEST(contains(run.err, "heavy: It was passed over"), run.err);
    BOOST_TEST(run.table("status").at(2, "status").text() == "skipped");
}

BOOST_AUTO_TEST_SUITE_END()
