// What `ebmlab fit` makes of awkward files, from end to end.
#include "support/harness.hpp"

#include <boost/test/unit_test.hpp>

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

arma::mat correlated_rows(std::size_t count, std::size_t width) {
    Random random(11, 0);
    arma::mat rows = random.normals(count, width);
    rows.each_col() += random.normals(count, 1);
    return rows;
}

arma::mat couplings_in(const Outcome& outcome, const std::string& stem = "couplings") {
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    const Table table = outcome.table(stem);
    arma::mat couplings(table.size(), table.size());
    for (std::size_t i = 0; i < table.size(); ++i) {
        for (std::size_t j = 0; j < table.size(); ++j) {
            couplings(i, j) = table.at(i, j + 1).number();
        }
    }
    return couplings;
}

Outcome fit(const arma::mat& rows) {
    const TempFolder folder;
    return ebmlab_command({"fit", folder.write_rows("rows.csv", rows), "-o", "out"});
}

/// One estimator, `e`, on a file with the given bytes.
Outcome run_on(std::string_view bytes, std::string_view estimator, std::string_view data = "") {
    const TempFolder folder;
    return run_pipeline(fmt::format("version: 1\ndata: {{use: file, path: '{}', {}}}\n"
                                    "estimators: {{e: {{{}}}}}\noutputs: [couplings]\n"
                                    "save_model: true\n",
                                    folder.write("data", bytes), data, estimator));
}

constexpr std::string_view spins = "model: boltzmann_machine, trainer: pseudolikelihood";

} // namespace

BOOST_AUTO_TEST_CASE(units_and_offsets_change_nothing_else) {
    const arma::mat rows = correlated_rows(60, 4);
    arma::mat changed = rows;
    changed.col(0) *= 1e-6;
    changed.col(1) += 1e9;
    const arma::vec scale{1e-6, 1, 1, 1};
    BOOST_TEST(deviation(couplings_in(fit(changed)) % (scale * scale.t()),
                         couplings_in(fit(rows))) < 1e-5);
}

BOOST_AUTO_TEST_CASE(degenerate_columns_give_a_positive_definite_fit) {
    arma::mat rows = correlated_rows(12, 16);
    rows.col(1) = rows.col(0);
    rows.col(2).fill(3.0);
    // Constant in the fold that holds its one other value out.
    rows.col(3).zeros();
    rows(5, 3) = 1.0;
    const Outcome outcome = fit(rows);
    BOOST_TEST(couplings_in(outcome).n_rows == 15U);
    BOOST_TEST(couplings_in(outcome).is_sympd());
    BOOST_TEST(outcome.err.find("\"x3\" is constant") != std::string::npos);
    const Table plain = outcome.table("status").where("estimator", "maximum_likelihood");
    BOOST_TEST(plain.at(0, "status").str() == "skipped");
    BOOST_TEST(plain.at(0, "reason").str().find("rank") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(codings_give_the_same_couplings_and_come_back_in_samples) {
    const arma::mat rows = correlated_rows(80, 3);
    arma::mat first;
    for (const auto& [low, high] : {std::pair{"0", "1"}, {"-1", "1"}, {"n", "y"}}) {
        std::string text = "a,b,c\n";
        for (std::size_t i = 0; i < rows.n_elem; ++i) {
            text += rows(i / 3, i % 3) > 0 ? high : low;
            text += i % 3 == 2 ? '\n' : ',';
        }
        const Outcome outcome = run_on(text, spins);
        if (first.empty()) {
            first = couplings_in(outcome, "e/couplings");
        }
        BOOST_TEST(deviation(couplings_in(outcome, "e/couplings"), first) == 0.0);
        const Outcome drawn = ebmlab_command(
            {"sample", outcome.file("e/model.h5"), "-n", "50", "-o", outcome.file("drawn.csv")});
        BOOST_TEST_REQUIRE(drawn.status == 0, drawn.err);
        const Table samples = outcome.table("drawn");
        std::set<std::string> spellings;
        for (std::size_t row = 0; row < samples.size(); ++row) {
            spellings.insert(samples.at(row, "b").str());
        }
        BOOST_TEST((spellings == std::set<std::string>{low, high}));
    }
    const Outcome third = run_on("-1,1\n1,0\n", spins);
    BOOST_TEST(third.status == 2);
    BOOST_TEST(third.err.find("data:2:2: 0 is a third value") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_covariance_fits_as_its_rows_do) {
    const arma::mat rows = correlated_rows(40, 6);
    const TempFolder folder;
    const auto cleaned = [&](const arma::mat& table, std::string_view data) {
        return couplings_in(run_on(read_text(folder.write_rows("table.csv", table)),
                                   "prepare: [drop_constant, standardize], correctors: [rie], "
                                   "model: gebm, trainer: closed_form",
                                   data),
                            "e/couplings");
    };
    BOOST_TEST(deviation(cleaned(arma::cov(rows, 1), "covariance_of: 40"), cleaned(rows, "")) <
               1e-10);
}
