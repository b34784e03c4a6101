// Models of wide tables, held against the same models as N x N matrices.
#include "plugins/gaussian_cases.hpp"

#include <ebmlab/capabilities/completion.hpp>
#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/capabilities/likelihood.hpp>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(wide_gebm_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

constexpr std::size_t wide = 1010;

/// The same rows, with their covariance given as a matrix.
SharedSamples held_densely(const Samples& samples) {
    const Moments& moments = *samples.moments();
    return std::make_shared<const Samples>(
        samples.variables(), samples.rows(RowFeatures::all),
        Moments::of_covariance(moments.mean(), moments.covariance()), samples.sampling(), Units{});
}

SharedState reloaded(const Fit& fit, double nu, Archive& archive) {
    fit.state->save(archive);
    if (std::isfinite(nu)) {
        archive.put_number("nu", nu);
    }
    return fit.model->load(archive, wide);
}

void expect_law_of_its_matrix(const Fit& fit, const std::string& saved_entry) {
    TestContext context;
    Fit dense = fit;
    dense.state = fit.model->as<PrecisionModel>().from_precision(
        fit.state->as<GaussianLaw>().mean(), couplings_of(fit));
    const arma::mat rows = chained_rows(5, wide, 9, 0.5);
    const SharedSamples gappy =
        sampled_as(rows, {.groups = {}, .observed = random_gaps(rows, 0.1, 1)});
    for (const double nu : {arma::datum::inf, 4.0}) {
        Archive compact;
        Archive whole;
        const SharedState one = reloaded(fit, nu, compact);
        const SharedState other = reloaded(dense, nu, whole);
        BOOST_TEST((compact.has(saved_entry) && !compact.has("couplings")));
        for (const SharedSamples& test :
             {samples_of(rows), held_densely(*samples_of(rows)), gappy}) {
            BOOST_TEST(std::abs(one->as<Likelihood>().log_likelihood(*test, context).value -
                                other->as<Likelihood>().log_likelihood(*test, context).value) <
                       1e-8);
        }
        BOOST_TEST(deviation(one->as<Completion>().expected(*gappy, {1, 1}),
                             other->as<Completion>().expected(*gappy, {1, 1})) < 1e-8);
    }
    const auto moments = fit.state->as<ModelMoments>().moments();
    const arma::mat& covariance = dense.state->as<ModelMoments>().moments()->covariance();
    BOOST_TEST(deviation(moments->variances(), covariance.diag()) < 1e-8);
    BOOST_TEST(deviation(moments->covariance(), covariance) < 1e-8);

    // Draws are a linear map of the stream's normals, so whitened they have the same products.
    Random random(4, 0);
    arma::mat drawn = fit.state->as<ExactLaw>().exact_draw(6, random, context);
    drawn.each_row() -= moments->mean().t();
    const arma::mat normals = Random(4, 0).normals(6, wide);
    BOOST_TEST(deviation(drawn * couplings_of(fit) * drawn.t(), normals * normals.t()) < 1e-8);
}

} // namespace

BOOST_AUTO_TEST_CASE(spectral_estimators_equal_those_of_the_dense_covariance) {
    const arma::mat rows = chained_rows(30, wide, 1, 0.5);
    const SharedSamples test = samples_of(chained_rows(10, wide, 2, 0.5));
    Truth truth;
    truth.couplings = share(arma::eye(wide, wide));
    for (const arma::vec& weights : {arma::vec(), arma::vec(Random(3, 0).uniforms(30, 1) + 0.5)}) {
        const SharedSamples train = sampled_as(rows, {.groups = {}, .weights = weights});
        const SharedSamples dense = held_densely(*train);
        for (const char* method :
             {"[ledoit_wolf], trainer: closed_form", "[qis], trainer: closed_form",
              "[cross_validated], trainer: closed_form", "[l2], trainer: closed_form",
              "[], trainer: {use: spectral_flow, times: [2]}"}) {
            BOOST_TEST_CONTEXT(method) {
                const std::string estimator =
                    fmt::format("{{model: gebm, correctors: {}}}", method);
                const Fit one = checkpoints(estimator, train, truth, test).back();
                const Fit other = checkpoints(estimator, dense, truth, held_densely(*test)).back();
                BOOST_TEST(modes_of(one).basis->is_thin_for(modes_of(one).values));
                for (const char* metric : {"test_log_likelihood", "train_energy", "coupling_error",
                                           "min_variance_risk", "generation_error"}) {
                    BOOST_TEST(deviation(arma::vec{measure(metric, one)},
                                         arma::vec{measure(metric, other)}) < 1e-8,
                               metric);
                }
                BOOST_TEST(deviation(couplings_of(one), couplings_of(other)) < 1e-8);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_thin_model_is_the_law_of_its_matrix) {
    expect_law_of_its_matrix(gebm_fit(samples_of(chained_rows(30, wide, 1, 0.5)), "qis"),
                             "eigenvectors");
}

BOOST_AUTO_TEST_CASE(a_sparse_model_is_the_law_of_its_matrix_and_of_the_dense_covariance) {
    const SharedSamples train = samples_of(chained_rows(60, wide, 1));
    const char* trainer = "{use: graphical_lasso, lambda: 0.55, tolerance: 1e-11}";
    const Fit fit = gebm_fit(train, "", trainer);
    BOOST_TEST(arma::accu(couplings_of(fit) != 0.0) > 2 * wide);
    BOOST_TEST(deviation(couplings_of(fit),
                         couplings_of(gebm_fit(held_densely(*train), "", trainer))) < 1e-8);
    expect_law_of_its_matrix(fit, "components");
}

BOOST_AUTO_TEST_CASE(drawn_gaps_of_a_thin_model_have_their_conditional_covariance) {
    const Fit fit = gebm_fit(samples_of(chained_rows(8, 40, 1, 2.0)), "qis");
    constexpr std::size_t count = 20'000;
    const arma::uvec gaps = index_range(3, 12);
    arma::mat rows(count, 40);
    arma::uchar_mat observed(count, 40, arma::fill::ones);
    observed.cols(gaps).zeros();
    fit.state->as<Completion>().draw_gaps(rows, observed, {1, 1});
    const arma::mat root = arma::chol(arma::mat(couplings_of(fit)(gaps, gaps)));
    BOOST_TEST(deviation(arma::cov(arma::mat(rows.cols(gaps)) * root.t()), arma::eye(12, 12)) <
               4.5 * std::sqrt(2.0 / count));
}

BOOST_AUTO_TEST_CASE(a_damaged_compact_model_is_refused) {
    const SharedSamples train = samples_of(chained_rows(20, wide, 1));
    const Fit thin = gebm_fit(train, "qis");
    const Fit sparse = gebm_fit(train, "", "{use: graphical_lasso, lambda: 0.9}");
    const auto is_refused = [](const Fit& fit, const std::string& name, Archive::Entry entry) {
        Archive archive;
        fit.state->save(archive);
        archive.put(name, std::move(entry));
        BOOST_CHECK_EXCEPTION((void)fit.model->load(archive, wide), InputError,
                              mentions("damaged"));
    };
    is_refused(thin, "eigenvectors", arma::mat(2.0 * modes_of(thin).basis->held()));
    is_refused(thin, "other_eigenvalue", -1.0);
    is_refused(sparse, "components", Archive::Words(wide, wide));
    is_refused(sparse, "entry_columns", Archive::Words{0});
}

BOOST_AUTO_TEST_SUITE_END()
