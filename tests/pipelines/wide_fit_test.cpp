// The default recipe on more than a thousand variables.
#include "plugins/gaussian_cases.hpp"
#include "store/csv.hpp"
#include "support/process.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(wide_fit_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

constexpr std::size_t genes = 1100;

struct WideFolder {
    Outcome run(const std::string& command) const {
        Outcome outcome = shell(work, command);
        BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
        return outcome;
    }
    [[nodiscard]] Table output_of(const std::string& command) const {
        run(command);
        return host::read_csv(work->path() / "stdout");
    }
    [[nodiscard]] arma::mat rows_of(const std::string& command) const {
        const Table table = output_of(command);
        arma::mat rows(table.size(), table.columns().size());
        for (std::size_t column = 0; column < rows.n_cols; ++column) {
            rows.col(column) = table.numbers(table.columns()[column]);
        }
        return rows;
    }

    std::shared_ptr<TempFolder> work = std::make_shared<TempFolder>();
};

/// How many found edges join neighbours in a chain, and how many do not.
std::pair<double, double> true_and_false_links(const Table& edges) {
    std::pair<double, double> counts;
    for (std::size_t row = 0; row < edges.size() && edges.at(row, "q_value").number() <= 0.1;
         ++row) {
        const int first = std::stoi(edges.at(row, "variable_1").str().substr(1));
        const int second = std::stoi(edges.at(row, "variable_2").str().substr(1));
        ++(second == first + 1 && first % 10 != 0 ? counts.first : counts.second);
    }
    return counts;
}

} // namespace

BOOST_FIXTURE_TEST_CASE(it_finds_the_network_and_writes_no_matrix_unless_asked, WideFolder) {
    work->write_rows("rows.csv", chained_rows(90, genes, 1));
    const Outcome fit = run("ebmlab fit rows.csv -o out --threads 1");
    const auto [real, wrong] = true_and_false_links(fit.table("edges"));
    BOOST_TEST(real > 0.8 * 0.9 * genes);
    BOOST_TEST(wrong < 0.1 * real);
    BOOST_TEST(fit.table("edges").size() < 21'000U);
    BOOST_TEST(contains(fit.out, "`graphical_lasso` was chosen"), fit.out);
    BOOST_TEST(!std::filesystem::exists(fit.file("couplings.csv")));
    BOOST_TEST(std::filesystem::file_size(fit.file("model.h5")) < 1'500'000U);
    BOOST_TEST(contains(fit.err, "outputs.couplings.max_variables=1100"), fit.err);

    run("ebmlab fit rows.csv -o more --threads 3 outputs.couplings.max_variables=1100");
    BOOST_TEST(host::read_csv(work->path() / "more/couplings.csv").size() == genes);
    for (const std::string name : {"edges.csv", "nodes.csv", "selection.csv", "spectra.csv"}) {
        BOOST_TEST((read_text(fit.file(name)) == read_text(work->path() / "more" / name)), name);
    }
}

BOOST_FIXTURE_TEST_CASE(gaps_and_heavy_tails_are_fitted_and_the_gaps_inferred, WideFolder) {
    arma::mat rows = chained_rows(40, genes, 1, 2.0);
    rows.each_col() /= arma::sqrt(arma::mean(arma::square(Random(2, 0).normals(40, 4)), 1));
    const arma::uvec gaps = arma::find(random_gaps(rows, 0.1, 1) == 0);
    arma::mat gappy = rows;
    gappy.elem(gaps).fill(arma::datum::nan);
    work->write_rows("rows.csv", gappy);
    const Outcome fit = run("ebmlab fit rows.csv -o out");
    BOOST_TEST(contains(fit.err, "Student-t"), fit.err);
    const arma::mat filled = rows_of("ebmlab impute out rows.csv");
    // The common signal has four fifths of the variance.
    BOOST_TEST(arma::var(filled.elem(gaps) - rows.elem(gaps)) < 0.3 * arma::var(rows.elem(gaps)));
    BOOST_TEST(output_of("ebmlab score out rows.csv").numbers("value").is_finite());
    run("ebmlab fit rows.csv -o plain prepare.student_t=null estimators.ridge=null");
}

BOOST_FIXTURE_TEST_CASE(shares_keep_their_names_and_their_sum, WideFolder) {
    arma::mat rows = arma::exp(chained_rows(90, genes, 1));
    rows.each_col() /= arma::sum(rows, 1) / 1e6;
    work->write_rows("rows.csv", rows);
    const Outcome fit = run("ebmlab fit rows.csv -o out");
    BOOST_TEST(contains(fit.err, "as log-ratios"), fit.err);
    const auto [real, wrong] = true_and_false_links(fit.table("edges"));
    BOOST_TEST(real > 0.8 * 0.9 * genes);
    BOOST_TEST(wrong < 0.1 * real);
    const arma::mat drawn = rows_of("ebmlab sample out -n 5");
    BOOST_TEST(deviation(arma::sum(drawn, 1) / 1e6, arma::ones(5)) < 1e-9);
}

BOOST_FIXTURE_TEST_CASE(the_lasso_in_clusters_predicts_as_well_as_that_of_all, WideFolder) {
    work->write_rows("rows.csv", chained_rows(40, genes, 1));
    work->write_rows("new.csv", chained_rows(200, genes, 2));
    const auto score_after = [&](const std::string& more, bool is_clustered) {
        const Outcome fit = run("ebmlab fit rows.csv -o out --force outputs=[] " + more);
        BOOST_TEST(contains(fit.err, "within clusters") == is_clustered, fit.err);
        return output_of("ebmlab score out new.csv").at(0, "value").number();
    };
    const double whole = score_after("estimators.graphical_lasso.trainer.max_per_row=100", false);
    const double spectral = score_after("estimators.graphical_lasso=null", false);
    BOOST_TEST(score_after("", true) - spectral > 0.9 * (whole - spectral));
    BOOST_TEST(whole > spectral + 0.05);
}

BOOST_FIXTURE_TEST_CASE(small_groups_of_one_law_do_not_differ, WideFolder) {
    work->write_rows("rows.csv", arma::join_rows(chained_rows(40, 400, 1),
                                                 arma::repmat(arma::vec{1, 2}, 20, 1)));
    const Outcome fit = run("ebmlab fit rows.csv data.by=x401 -o out");
    BOOST_TEST(contains(fit.out, "No link was found to differ"), fit.out);
}

BOOST_FIXTURE_TEST_CASE(the_lone_eights_and_nines_of_sparse_counts_are_no_codes, WideFolder) {
    arma::mat counts = arma::floor(arma::exp((1.3 * Random(1, 0).normals(40, 600)) - 2.2));
    work->write_rows("rows.csv", counts);
    const std::string command =
        "ebmlab fit rows.csv -o out --force outputs=[] estimators.graphical_lasso=null";
    BOOST_TEST(!contains(run(command).err, "taken as missing"));
    counts.row(0).head(200).fill(99);
    work->write_rows("rows.csv", counts);
    BOOST_TEST(contains(run(command).err, "with 99, outside"));
}

BOOST_FIXTURE_TEST_CASE(a_column_with_one_value_and_heavy_tails_rule_no_estimator_out, WideFolder) {
    arma::mat rows = chained_rows(48, 100, 1);
    rows.each_col() /= arma::sqrt(arma::mean(arma::square(Random(2, 0).normals(48, 4)), 1));
    rows.col(0).tail(47).fill(arma::datum::nan);
    work->write_rows("rows.csv", rows);
    const Outcome fit = run("ebmlab fit rows.csv -o out");
    BOOST_TEST(contains(fit.out, "of 5 estimators"), fit.out);
}

// The address sanitizer maps terabytes.
#ifndef __SANITIZE_ADDRESS__
BOOST_FIXTURE_TEST_CASE(a_plugin_that_asks_for_a_matrix_past_the_limit_is_refused, WideFolder) {
    work->write_rows("rows.csv", Random(1, 0).normals(12, 15'000));
    work->write("p.yaml", R"(
data: {use: file, path: rows.csv}
estimators: {e: {correctors: [qis], model: gebm, trainer: closed_form}}
metrics: [train_log_likelihood]
)");
    const std::string command = "ulimit -v 1500000; ebmlab run p.yaml --threads 1 --force -o out";
    run(command);
    const Outcome refused = shell(work, command + " 'metrics=[ebic]'");
    BOOST_TEST(refused.status == 2);
    BOOST_TEST(contains(refused.err, "15000 x 15000 matrix"), refused.err);
}
#endif

BOOST_AUTO_TEST_SUITE_END()
