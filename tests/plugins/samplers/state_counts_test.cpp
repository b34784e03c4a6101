#include "plugins/samplers/laws.hpp"
#include "support/harness.hpp"

#include <ebmlab/sampler.hpp>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(state_counts_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

constexpr double plausible = 1e-4;
constexpr double slightly_off = 1.02;
constexpr const char* tempering = "{use: parallel_tempering, temperatures: 3}";

PairwiseEnergy scaled(PairwiseEnergy energy, double factor) {
    energy.couplings *= factor;
    return energy;
}

BipartiteEnergy scaled(BipartiteEnergy energy, double factor) {
    energy.weights *= factor;
    return energy;
}

/// The draws of `state`, which holds copies of `law`, fit that law and not one that is 2% off.
template <class Energy>
void check_counts(const std::string& sampler, const Energy& law, const SharedState& state,
                  std::size_t copies, std::size_t samples) {
    on_every_vector_path([&](const std::string& path) {
        TestContext context;
        const arma::mat rows =
            make<Sampler>(sampler)->draw(*state, samples / copies, context.random(path), context);
        const double right = chi_square_p(rows, log_weights(law), copies);
        const double wrong = chi_square_p(rows, log_weights(scaled(law, slightly_off)), copies);
        BOOST_TEST_MESSAGE(fmt::format("{} on {}: p = {:.3g}, and {:.3g} when 2% off", sampler,
                                       path, right, wrong));
        BOOST_TEST_CONTEXT(sampler << " on " << path) {
            BOOST_TEST(right > plausible);
            BOOST_TEST(wrong < plausible);
            BOOST_TEST(!context.said("disagree"));
        }
    });
}

PairwiseEnergy five_spins() {
    return random_pairwise(5, 0.35, Random(3, 0));
}

void check_machine(VisibleUnits visible, HiddenUnits hidden, double scale) {
    const BipartiteEnergy law = random_bipartite(4, 3, scale, visible, hidden, Random(4, 0));
    constexpr std::size_t copies = 15;
    for (const char* sampler : {"gibbs", tempering}) {
        check_counts(sampler, law, state_of(replicate(law, copies)), copies, 250'000);
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(sparse_couplings_match_enumeration) {
    check_counts("gibbs", five_spins(), state_of(replicate(five_spins(), 7, 0.0)), 7, 300'000);
    check_counts(tempering, five_spins(), state_of(five_spins()), 1, 300'000);
}

BOOST_AUTO_TEST_CASE(dense_couplings_match_enumeration) {
    for (const char* sampler : {"gibbs", tempering}) {
        check_counts(sampler, five_spins(), state_of(replicate(five_spins(), 7, 1e-9)), 7, 300'000);
    }
}

BOOST_AUTO_TEST_CASE(a_field_too_large_to_round_leaves_the_other_spins_right) {
    // The first word of spins is drawn in float32, and the others in 16 bits.
    PairwiseEnergy law = random_pairwise(6, 0.35, Random(3, 0));
    law.fields[0] = 1e4;
    check_counts("gibbs", law, state_of(replicate(law, 12, 1e-9)), 12, 400'000);
}

BOOST_AUTO_TEST_CASE(binary_machine_matches_enumeration) {
    check_machine(VisibleUnits::binary, HiddenUnits::binary, 1.2);
}

BOOST_AUTO_TEST_CASE(spin_machine_with_gaussian_hidden_units_matches_enumeration) {
    check_machine(VisibleUnits::spin, HiddenUnits::gaussian, 0.6);
}

BOOST_AUTO_TEST_CASE(mixed_machines_match_enumeration) {
    TestContext context;
    for (const BipartiteEnergy& law :
         {random_bipartite(6, 3, 0.6, VisibleUnits::spin, HiddenUnits::binary, Random(5, 0)),
          random_bipartite(6, 3, 0.6, VisibleUnits::binary, HiddenUnits::gaussian, Random(5, 0))}) {
        for (const char* sampler : {"gibbs", tempering}) {
            const arma::mat rows =
                make<Sampler>(sampler)->draw(*state_of(law), 50'000, Random(6, 0), context);
            BOOST_TEST(chi_square_p(rows, log_weights(law)) > plausible);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_naive_sampler_matches_enumeration) {
    const arma::mat rows = naive_gibbs(five_spins(), 30'000, 12, Random(7, 0));
    BOOST_TEST(chi_square_p(rows, log_weights(five_spins())) > plausible);
}

BOOST_AUTO_TEST_CASE(a_law_too_large_to_enumerate_matches_the_naive_sampler) {
    constexpr std::size_t count = 4000;
    const PairwiseEnergy law = random_pairwise(71, 0.07, Random(8, 0));
    TestContext context;
    const arma::mat tuned =
        make<Sampler>("gibbs")->draw(*state_of(law), count, Random(9, 0), context);
    const arma::mat naive = naive_gibbs(law, count, 12, Random(10, 0));
    const double error = std::sqrt(2.0 / count);
    BOOST_TEST(deviation(arma::mean(tuned), arma::mean(naive)) < 4.5 * error);
    BOOST_TEST(deviation(tuned.t() * tuned / count, naive.t() * naive / count) < 5.0 * error);
}

BOOST_AUTO_TEST_CASE(tempering_crosses_a_barrier_at_which_gibbs_warns) {
    PairwiseEnergy magnet{arma::mat(12, 12, arma::fill::value(0.4)), 0.05 * arma::ones(12)};
    magnet.couplings.diag().zeros();
    const SharedState state = state_of(magnet);

    TestContext stuck;
    const arma::mat split = make<Sampler>("gibbs")->draw(*state, 4000, Random(1, 0), stuck);
    BOOST_TEST(stuck.said("all-off and all-on still disagree"));
    BOOST_TEST(chi_square_p(split, log_weights(magnet)) < plausible);

    TestContext free;
    const arma::mat mixed =
        make<Sampler>("parallel_tempering")->draw(*state, 4000, Random(1, 0), free);
    BOOST_TEST(!free.said("sweeps"));
    const arma::vec logs = log_weights(magnet);
    const double up = 1.0 / (1.0 + std::exp(logs.front() - logs.back()));
    BOOST_TEST(std::abs(arma::mean(mixed.col(0)) - (2 * up - 1)) <
               8 * std::sqrt(up * (1 - up) / 4000));
}

BOOST_AUTO_TEST_CASE(tempering_warns_when_its_temperatures_are_too_few) {
    TestContext context;
    const SharedState state = state_of(random_pairwise(64, 0.1, Random(2, 0)));
    std::ignore = make<Sampler>("{use: parallel_tempering, temperatures: 2}")
                      ->draw(*state, 10, Random(1, 0), context);
    BOOST_TEST(context.said("raise `temperatures`"));
}

BOOST_AUTO_TEST_SUITE_END()
