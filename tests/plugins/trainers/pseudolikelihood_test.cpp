#include "common/ising/conditionals.hpp"
#include "common/ising/sparse_loss.hpp"
#include "plugins/ising_cases.hpp"
#include "support/last_step.hpp"

#include <boost/test/unit_test.hpp>
#include <ebmlab/trainer.hpp>

BOOST_AUTO_TEST_SUITE(pseudolikelihood_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

Step train(const std::string& trainer, const SharedSamples& spins, TestContext& context) {
    const Objective objective(spins);
    const auto model = make<Model>("boltzmann_machine");
    return last_step(*make<Trainer>(trainer), {.model = *model, .objective = objective}, context);
}

const PairwiseEnergy& trained_energy(const Step& step) {
    return step.checkpoint->as<Pairwise>().pairwise_energy();
}

arma::mat local_fields(const PairwiseEnergy& energy, const arma::mat& rows) {
    return (rows * energy.couplings).eval().each_row() + energy.fields.t();
}

/// The gradient of the mean log-pseudolikelihood by each entry of a symmetric J, and by h.
PairwiseEnergy naive_gradient(const PairwiseEnergy& energy, const arma::mat& rows) {
    const arma::mat residuals = rows - arma::tanh(local_fields(energy, rows));
    arma::mat products = rows.t() * residuals / static_cast<double>(rows.n_rows);
    products.diag().zeros();
    return {.couplings = 0.5 * (products + products.t()), .fields = arma::mean(residuals).t()};
}

} // namespace

BOOST_AUTO_TEST_CASE(it_reaches_the_reference_fit) {
    TestContext context;
    const Step step = train("pseudolikelihood", reference_spins(), context);
    BOOST_TEST(step.ending->converged);
    BOOST_TEST(energy_deviation(trained_energy(step),
                                reference_energy("joint pseudolikelihood of samples")) < 1e-4);
    BOOST_TEST(!context.said("outcomes"));
}

BOOST_AUTO_TEST_CASE(l1_and_l2_fits_meet_their_conditions_of_optimality) {
    const SharedSamples spins = reference_spins();
    for (const auto& [l1, l2] : {std::pair{0.05, 0.0}, {0.0, 0.2}, {0.05, 0.2}}) {
        const Fit fit =
            checkpoints(fmt::format("{{correctors: [{{use: l2, lambda: {}}}], model: "
                                    "boltzmann_machine, trainer: {{use: pseudolikelihood, "
                                    "lambda: {}, tolerance: 1e-7}}}}",
                                    l2, l1),
                        spins)
                .back();
        const arma::mat& couplings = energy_of(fit).couplings;
        const PairwiseEnergy gradient = naive_gradient(energy_of(fit), spins->rows());
        const arma::mat left = gradient.couplings - (l2 * couplings) - (l1 * arma::sign(couplings));
        BOOST_TEST(arma::abs(gradient.fields).max() < 1e-6);
        BOOST_TEST(arma::abs(left(arma::find(couplings))).max() < 1e-6);
        BOOST_TEST(arma::abs(left).max() < l1 + 1e-6);
        BOOST_TEST((arma::accu(couplings == 0.0) > 6) == (l1 > 0.0));
    }
}

BOOST_AUTO_TEST_CASE(lambda_in_sampling_errors_weighs_each_pair_by_its_own_noise) {
    TestContext context;
    const SharedSamples spins = reference_spins();
    const Step step =
        train("{use: pseudolikelihood, lambda: 1.5, lambda_units: sampling_error, tolerance: 1e-7}",
              spins, context);
    const arma::rowvec deviations = arma::stddev(spins->rows(), 1);
    const arma::mat weights = 1.5 * deviations.t() * deviations / std::sqrt(spins->count());
    const arma::mat& couplings = trained_energy(step).couplings;
    const arma::mat left = naive_gradient(trained_energy(step), spins->rows()).couplings -
                           (weights % arma::sign(couplings));
    BOOST_TEST(arma::abs(left(arma::find(couplings))).max() < 1e-6);
    BOOST_TEST((arma::abs(left) - weights).max() < 1e-6);
}

BOOST_AUTO_TEST_CASE(many_blocks_give_one_optimum_on_any_number_of_threads) {
    const SharedSamples spins = spins_of(arma::sign(Random(3, 0).uniforms(3000, 24) - 0.7));
    TestContext one(1, 1);
    TestContext two(1, 2);
    const Step alone = train("pseudolikelihood", spins, one);
    BOOST_TEST(energy_deviation(trained_energy(train("pseudolikelihood", spins, two)),
                                trained_energy(alone)) == 0.0);
    BOOST_TEST(arma::abs(naive_gradient(trained_energy(alone), spins->rows()).couplings).max() <
               1e-4);
}

BOOST_AUTO_TEST_CASE(a_silent_unit_and_an_exclusive_pair_stay_finite) {
    const SharedSamples spins = spins_of(spins_with_gaps());
    TestContext penalised;
    const Step step = train("{use: pseudolikelihood, lambda: 0.01}", spins, penalised);
    BOOST_TEST(step.ending->converged);
    BOOST_TEST(trained_energy(step).couplings.col(0).is_zero());
    BOOST_TEST(std::abs(trained_energy(step).fields[0] + std::atanh(1.0 - (1.0 / spins->count()))) <
               1e-12);
    BOOST_TEST(arma::abs(trained_energy(step).couplings).max() < 3.0);
    BOOST_TEST(!penalised.said("outcomes"));

    TestContext plain;
    BOOST_TEST(trained_energy(train("pseudolikelihood", spins, plain)).couplings.is_finite());
    BOOST_TEST(plain.said("1 of the pairs, such as `x2` and `x3`"));
}

BOOST_AUTO_TEST_CASE(data_with_no_pair_or_no_change_give_independent_units) {
    TestContext context;
    const Step single = train("pseudolikelihood", spins_of(arma::vec{1, 1, 1, -1}), context);
    BOOST_TEST(single.ending->converged);
    BOOST_TEST(std::abs(trained_energy(single).fields[0] - std::atanh(0.5)) < 1e-6);
    const Step frozen = train("pseudolikelihood", spins_of(arma::ones(10, 3)), context);
    BOOST_TEST(energy_deviation(trained_energy(frozen),
                                {arma::zeros(3, 3), std::atanh(0.9) * arma::ones(3)}) < 1e-12);
}

BOOST_AUTO_TEST_CASE(too_few_rows_or_iterations_are_reported) {
    TestContext context;
    const SharedSamples spins = reference_spins();
    BOOST_CHECK_THROW(train("pseudolikelihood", spins_of(spins->rows().head_rows(5)), context),
                      Skipped);
    BOOST_CHECK_THROW(checkpoints("{correctors: [{use: l2, lambda: 0}], model: boltzmann_machine, "
                                  "trainer: pseudolikelihood}",
                                  spins_of(spins->rows().head_rows(5))),
                      Skipped);
    BOOST_TEST(!train("{use: pseudolikelihood, iterations: 2}", spins, context).ending->converged);
}

BOOST_AUTO_TEST_CASE(the_metric_is_the_mean_conditional_log_probability_even_for_huge_fields) {
    const SharedSamples spins = reference_spins();
    for (const double scale : {1.0, 200.0}) {
        PairwiseEnergy energy = reference_energy();
        energy.couplings *= scale;
        const arma::mat margins = 2.0 * spins->rows() % local_fields(energy, spins->rows());
        const double expected = -arma::mean(arma::vectorise(arma::log1p(arma::exp(-margins))));
        BOOST_TEST(measure("test_pseudolikelihood", machine_with(energy, spins)) == expected,
                   boost::test_tools::tolerance(1e-10));
    }
}

BOOST_AUTO_TEST_CASE(the_loss_in_float32_is_right_at_every_margin) {
    const std::vector<float> ones(ising::conditional_padding, 1.0F);
    for (const double field : arma::vec(arma::regspace(-24.0, 1.0 / 64, 24.0))) {
        std::vector<float> fields(ones.size(), static_cast<float>(field));
        const ising::ConditionalSums sums =
            ising::conditional_loss(ones.data(), ones.data(), 0.0F, fields.data(), ones.size());
        const double loss = static_cast<double>(ones.size()) * std::log1p(std::exp(-2.0 * field));
        // The rounding of an exponent grows with its size.
        const double tolerance = 1e-6 + (3e-7 * std::abs(field));
        BOOST_TEST(std::abs((sums.loss / loss) - 1.0) < tolerance);
        BOOST_TEST(std::abs((fields[0] * (1.0 + std::exp(2.0 * field)) / 2.0) + 1.0) < tolerance);
    }
}

BOOST_AUTO_TEST_CASE(the_loss_of_listed_rows_is_that_of_the_formula) {
    constexpr std::size_t width = 21;
    Random random(31, 0);
    arma::mat rows = arma::sign(random.uniforms(3000, width) - 0.88);
    rows.col(4) *= -1.0;
    const SharedSamples samples = samples_of(rows, true, Domain::binary);
    const arma::uvec columns = arma::regspace<arma::uvec>(0, width - 1);
    const arma::vec centre = arma::mean(rows).t();
    arma::mat couplings = arma::symmatu(0.2 * random.normals(width, width));
    couplings.diag().zeros();
    const arma::vec biases = random.normals(width, 1);

    const arma::mat centred = rows.each_row() - centre.t();
    const arma::mat fields = (centred * couplings) + arma::repmat(biases.t(), rows.n_rows, 1);
    const arma::mat residuals = (arma::tanh(fields) - rows) / 3000.0;
    const double loss = arma::accu(arma::log(2.0 * arma::cosh(fields)) - (rows % fields)) / 3000.0;

    TestContext context(1, 2);
    const ising::LossValue found =
        ising::SparseLoss(*samples, columns, centre).at(couplings, biases, context);
    BOOST_TEST(found.value == loss, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(deviation(found.by_bias, arma::sum(residuals).t()) < 1e-5);
    BOOST_TEST(deviation(found.by_pair, (centred.t() * residuals) + (residuals.t() * centred)) <
               1e-5);
    BOOST_TEST(ising::SparseLoss::suits(*samples, columns, centre));
    const SharedSamples coins =
        samples_of(arma::sign(random.normals(100, width)), true, Domain::binary);
    BOOST_TEST(!ising::SparseLoss::suits(*coins, columns, centre));
}

BOOST_AUTO_TEST_SUITE_END()
