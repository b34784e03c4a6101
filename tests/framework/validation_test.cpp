#include "support/process.hpp"

#include <boost/test/unit_test.hpp>
#include <sstream>

BOOST_AUTO_TEST_SUITE(validation_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

/// Line 1 is the data, line 3 the estimator, and line 4 what follows.
std::string pipeline(std::string_view estimator, std::string_view rest = "") {
    return fmt::format("data: {{use: gaussian_power_law, n: 6}}\nestimators:\n  e: {}\n{}\n",
                       estimator, rest);
}

constexpr auto plain = "{model: gebm, trainer: closed_form}";

/// One message with these parts, status 2, and no results.
void check_refused(const Outcome& run, const std::vector<std::string>& parts) {
    BOOST_TEST_CONTEXT(run.err) {
        BOOST_TEST(run.status == 2);
        BOOST_TEST(std::ranges::count(run.err, '\n') == 1);
        for (const std::string& part : parts) {
            BOOST_TEST(contains(run.err, part), "lacks " << part);
        }
        BOOST_TEST(run.out.empty());
        BOOST_TEST(!std::filesystem::exists(run.work->path() / "out"));
    }
}

Outcome fit_text(std::string_view text, const std::string& more = "") {
    const auto work = std::make_shared<TempFolder>();
    work->write("data.csv", text);
    return shell(work, "ebmlab fit data.csv -o out " + more);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_mistyped_word_gets_the_nearest_name) {
    check_refused(run_pipeline(pipeline("{model: gebm, traner: closed_form}")),
                  {"pipeline.yaml:3:20:", "Did you mean `trainer`?"});
    check_refused(run_pipeline(pipeline("{model: gebm, trainer: closed_from}")),
                  {"pipeline.yaml:3:29:", "Did you mean `closed_form`?"});
    check_refused(run_pipeline(pipeline(plain, "metric: [coupling_error]")),
                  {"pipeline.yaml:4:1:", "Did you mean `metrics`?"});
    check_refused(run_pipeline(pipeline(plain), {"data.rh0=2"}),
                  {"override data.rh0=2", "Did you mean `rho`?"});
    check_refused(run_pipeline(pipeline(plain, "sweep: {data.nn: [1, 2]}")),
                  {"pipeline.yaml:4:", "Did you mean `n`?"});
}

BOOST_AUTO_TEST_CASE(a_wrong_value_gets_what_is_allowed) {
    check_refused(run_pipeline(pipeline(
                      "{correctors: [{use: l2, lambda: -1}], model: gebm, trainer: closed_form}")),
                  {"pipeline.yaml:3:38:", "at least 0", "got -1"});
    check_refused(run_pipeline(pipeline(plain, "repeats: 2.5")), {":4:10:", "a whole number"});
    check_refused(run_pipeline(pipeline(plain, "test: {fraction: 1}")), {":4:18:", "below 1"});
    check_refused(run_pipeline(pipeline(plain, "version: 2")), {"a later ebmlab"});
    check_refused(run_pipeline(pipeline(plain, "sweep: {data.rho: [2, -3]}")),
                  {":4:23:", "got -3"});
}

BOOST_AUTO_TEST_CASE(plugins_that_do_not_fit_are_refused_with_those_that_would) {
    check_refused(run_pipeline(pipeline("{model: score_ebm, trainer: closed_form}")),
                  {"pipeline.yaml:3:34:", "`closed_form` needs", "These would fit:", "gebm"});
    check_refused(run_pipeline(pipeline("{correctors: [rie], model: gebm, trainer: closed_form}",
                                        "metrics: [stein_risk]")),
                  {":4:11:", "which `rie` rules out"});
    check_refused(run_pipeline(pipeline("{correctors: [l2, rie, cross_validated], model: gebm, "
                                        "trainer: closed_form}")),
                  {"`rie` would have no effect", "`cross_validated` comes later"});
    check_refused(run_pipeline(pipeline("{model: l2, trainer: closed_form}")),
                  {"`l2` is of the kind corrector"});
}

BOOST_AUTO_TEST_CASE(no_remedy_is_offered_that_would_fail_in_its_turn) {
    // `mean_field_bm` is set by a precision too, but takes binary data.
    check_refused(run_pipeline(pipeline("{model: score_ebm, trainer: closed_form}")),
                  {"These would fit: gebm.\n"});
    const Outcome run =
        run_pipeline(pipeline("{correctors: l2, model: gebm, trainer: graphical_lasso}"));
    const std::string lead = "These would fit: ";
    check_refused(run, {lead, "closed_form"});
    std::istringstream names(run.err.substr(run.err.find(lead) + lead.size()));
    for (std::string name; names >> name;) {
        name.pop_back();
        const Outcome checked = shell(
            run.work, "echo '" + pipeline("{correctors: l2, model: gebm, trainer: " + name + '}') +
                          "' > other.yaml; ebmlab validate other.yaml");
        BOOST_TEST(checked.status == 0, checked.err);
    }
    check_refused(run_pipeline(pipeline("{model: gebm, trainer: my_own}")), {"--plugin-path"});
}

BOOST_AUTO_TEST_CASE(validate_lists_every_error_at_once) {
    const auto work = std::make_shared<TempFolder>();
    work->write("p.yaml",
                pipeline("{model: gebmm, trainer: {use: spectral_flow, tims: 1}}", "sed: 1"));
    const Outcome checked = shell(work, "ebmlab validate p.yaml");
    BOOST_TEST(checked.status == 2);
    BOOST_TEST(std::ranges::count(checked.err, '\n') == 3, checked.err);
}

BOOST_AUTO_TEST_CASE(bad_files_are_refused_with_their_line) {
    check_refused(fit_text("a,b\n1,2\n3,\n5,7\n", "data.missing=error"),
                  {"data.csv:3:", "data.missing"});
    check_refused(fit_text("a,b\n1,2\n3,4,9\n5,7\n"), {"data.csv:3:"});
    check_refused(fit_text("a,b\n0,1\n1,0\n1,2\n0,0\n1,1\n0,1\n", "--recipe ising"),
                  {"data.csv:4:"});
    check_refused(fit_text("a,b\n1,2\n", "--recipe gausian"), {"Did you mean `gaussian`?"});
}

BOOST_AUTO_TEST_CASE(jobs_past_a_limit_are_refused_with_the_estimate) {
    check_refused(run_pipeline(pipeline(plain, "sweep: {seed: {linear: [1, 1000, 1000]}, "
                                               "data.rho: {linear: [2, 3, 1000]}}")),
                  {"1000000 points"});
    check_refused(run_pipeline(pipeline(plain, "repeats: 500000\nsweep: {data.rho: [2, 3, 4]}")),
                  {"1500000 runs"});
    const auto work = std::make_shared<TempFolder>();
    work->write_rows("wide.csv", Random(1, 1).normals(3, 200'000));
    const Outcome wide = shell(work, "ebmlab fit wide.csv -o out");
    BOOST_TEST(wide.status == 2);
    BOOST_TEST(contains(wide.err, "the limit is 100000 variables"), wide.err);
    BOOST_TEST(!std::filesystem::exists(wide.file("")));
}

BOOST_AUTO_TEST_CASE(settings_that_would_be_undone_or_misapplied_are_refused) {
    const std::string sweep = "sweep: {estimators.e.correctors.l2.lambda: [1, 2]}";
    check_refused(
        run_pipeline(pipeline("{correctors: l2, model: gebm, trainer: closed_form, select: "
                              "{by: coupling_error, over: {correctors.l2.lambda: [3, 4]}}}",
                              sweep)),
        {"`over` sets it too"});
    check_refused(
        run_pipeline(pipeline("{correctors: l2, model: gebm, trainer: closed_form}", sweep),
                     {"estimators.e.correctors=[{use: l2, lambda: 7}]"}),
        {"would undo this"});
    check_refused(
        run_pipeline(pipeline(
            plain, "  f: {start: e, prepare: standardize, model: gebm, trainer: gradient_ascent}")),
        {"other transforms"});
    check_refused(fit_text("a,b\n1,2\n3,5\n4,1\n2,7\n8,3\n6,6\n",
                           "data.groups=2 'test={rolling: {train: 3, size: 1}}'"),
                  {"one group among both"});
}

BOOST_AUTO_TEST_SUITE_END()
