#include "plugins/samplers/laws.hpp"
#include "support/harness.hpp"

#include <ebmlab/sampler.hpp>
#include <ebmlab/toolkit/annealing.hpp>
#include <ebmlab/toolkit/chains.hpp>
#include <ebmlab/toolkit/statistics.hpp>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(chains_test)

using namespace ebmlab;
using namespace ebmlab::toolkit;
using namespace ebmlab::test;

namespace {

constexpr std::size_t width = 70;

arma::mat coins(std::size_t count) {
    return arma::sign(Random(11, 0).normals(count, width) + 0.3);
}

std::vector<BipartiteEnergy> machines(std::size_t visible, std::size_t hidden, double scale) {
    std::vector<BipartiteEnergy> all;
    for (const auto visible_units : {VisibleUnits::binary, VisibleUnits::spin}) {
        for (const auto hidden_units : {HiddenUnits::binary, HiddenUnits::gaussian}) {
            all.push_back(random_bipartite(visible, hidden, scale, visible_units, hidden_units,
                                           Random(12, 0)));
        }
    }
    return all;
}

/// One for each kernel.
std::vector<SharedState> states() {
    return {state_of(random_pairwise(width, 0.05, Random(1, 0))),
            state_of(replicate(random_pairwise(5, 0.3, Random(1, 0)), width / 5, 0.0)),
            state_of(machines(width, 40, 0.1).front()), state_of(machines(width, 40, 0.1).back())};
}

/// The errors of repeated estimates, in their own standard errors, are standard normal.
void check_annealing(EnergyRef energy, double log_z, const arma::vec& base_means = {},
                     const Rungs& rungs = {}) {
    constexpr std::size_t repeats = 24;
    TestContext context;
    arma::vec scores(repeats);
    for (std::size_t k = 0; k < repeats; ++k) {
        const Annealed found = anneal_log_z(
            energy, {.chains = 100, .steps = 100, .base_means = base_means, .rungs = rungs},
            Random(13, k), context);
        BOOST_TEST(*found.log_z.error < 0.15);
        scores[k] = (found.log_z.value - log_z) / *found.log_z.error;
    }
    BOOST_TEST(std::abs(arma::mean(scores)) < 3.5 / std::sqrt(repeats));
    BOOST_TEST(std::abs(arma::stddev(scores) - 1.0) < 3.5 / std::sqrt(2 * repeats));
}

void check_statistics(const arma::mat& rows) {
    for (BipartiteEnergy machine : machines(rows.n_cols, 37, 0.2)) {
        const bool binary = machine.hidden_units == HiddenUnits::binary;
        if (binary) {
            machine.hidden_bias.head(2) = arma::vec{-200.0, 200.0};
        }
        const arma::mat visible =
            machine.visible_units == VisibleUnits::spin ? rows : arma::mat(0.5 * (rows + 1.0));
        arma::mat hidden = visible * machine.weights;
        hidden.each_row() += machine.hidden_bias.t();
        hidden.transform([&](double field) {
            return binary ? 1.0 / (1.0 + std::exp(-field)) : machine.hidden_variance * field;
        });
        on_every_vector_path([&](const std::string& /*path*/) {
            TestContext context(1, 2);
            const arma::vec found = bipartite_statistics(machine, rows, context);
            const std::size_t products = machine.weights.n_elem;
            BOOST_TEST(deviation(found.head(products),
                                 arma::vectorise(visible.t() * hidden) / 2101.0) < 1e-5);
            BOOST_TEST(deviation(found.subvec(products, products + rows.n_cols - 1),
                                 arma::mean(visible).t()) < 1e-12);
            BOOST_TEST(deviation(found.tail(hidden.n_cols), arma::mean(hidden).t()) < 1e-5);
        });
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(training_ignores_threads_and_continues_from_a_save) {
    const SharedSamples data = samples_of(coins(90), true, Domain::binary);
    for (const char* yaml : {"{use: gibbs, chains: 300}", "{use: gibbs, chains: 300, start: data}",
                             "{use: gibbs, chains: 300, start: random}",
                             "{use: parallel_tempering, chains: 70, temperatures: 5, sweeps: 3}"}) {
        for (const SharedState& state : states()) {
            TestContext one(1, 1);
            TestContext two(1, 2);
            TestContext other_seed(2, 1);
            const auto sampler = make<Sampler>(yaml);
            const auto serial = sampler->start(*state, *data, one);
            const auto threaded = sampler->start(*state, *data, two);
            const arma::vec first = serial->expectation(*state, data->rows(), one);
            BOOST_TEST(deviation(threaded->expectation(*state, data->rows(), two), first) == 0.0);

            Archive saved;
            threaded->save(saved);
            const auto restored = sampler->start(*state, *data, other_seed);
            restored->restore(saved);
            const arma::vec second = serial->expectation(*state, data->rows(), one);
            BOOST_TEST(deviation(restored->expectation(*state, data->rows(), one), second) == 0.0);
            BOOST_TEST(deviation(first, second) > 0.0);
        }
    }
}

BOOST_AUTO_TEST_CASE(sweeps_shared_among_threads_equal_single_sweeps_on_one) {
    constexpr std::size_t sweeps = 150;
    TestContext one(1, 1);
    TestContext three(1, 3);
    for (const SharedState& state : states()) {
        GibbsChains stepped(*state, 600, Random(1, 0));
        GibbsChains shared(*state, 600, Random(1, 0));
        for (std::size_t sweep = 1; sweep < sweeps; ++sweep) {
            stepped.sweep(1, one);
        }
        BOOST_TEST(deviation(shared.sweep_and_measure(sweeps, three),
                             stepped.sweep_and_measure(1, one)) == 0.0);
        BOOST_TEST(deviation(shared.rows(), stepped.rows()) == 0.0);
    }
}

BOOST_AUTO_TEST_CASE(start_decides_what_frozen_chains_remember) {
    PairwiseEnergy magnet{arma::ones(width, width), arma::zeros(width)};
    magnet.couplings.diag().zeros();
    const SharedState state = state_of(magnet);
    const SharedSamples all_on = samples_of(arma::ones(8, width), true, Domain::binary);
    const auto magnetisation = [&](const std::string& start) {
        TestContext context;
        const auto chains =
            make<Sampler>("{use: gibbs, start: " + start + "}")->start(*state, *all_on, context);
        return arma::mean(chains->expectation(*state, -all_on->rows(), context));
    };
    BOOST_TEST(magnetisation("persistent") == 1.0);
    BOOST_TEST(magnetisation("data") == -1.0);
    BOOST_TEST(std::abs(magnetisation("random")) < 4.0 / std::sqrt(1024.0));
}

BOOST_AUTO_TEST_CASE(rows_go_in_and_out_and_project) {
    TestContext context;
    const arma::mat rows = coins(75);
    GibbsChains chains(*states().front(), 150, Random(1, 0));
    chains.start_from(rows);
    BOOST_TEST(deviation(chains.rows(), arma::join_cols(rows, rows)) == 0.0);
    const arma::mat directions = Random(2, 0).normals(width, 35);
    BOOST_TEST(deviation(chains.project(directions, context), chains.rows() * directions) < 2e-5);
}

BOOST_AUTO_TEST_CASE(an_extra_field_acts_as_a_visible_bias) {
    TestContext context;
    const arma::vec field{0.5, -0.4, 0.0, 0.8};
    for (BipartiteEnergy machine : machines(4, 2, 0.5)) {
        GibbsChains chains(machine, 20'000, Random(1, 0));
        chains.set_extra_field(field);
        chains.set_energy(machine);
        chains.sweep(10, context);
        machine.visible_bias += field;
        BOOST_TEST(chi_square_p(chains.rows(), log_weights(machine)) > 1e-4);
    }
}

BOOST_AUTO_TEST_CASE(rare_flips_have_their_probability_and_huge_fields_saturate) {
    constexpr std::size_t count = 4096;
    constexpr std::size_t sweeps = 500;
    const PairwiseEnergy free{arma::zeros(4, 4), arma::vec{-4.5, 4.5, -1e6, 1e6}};
    on_every_vector_path([&](const std::string& /*path*/) {
        TestContext context;
        GibbsChains chains(free, count, Random(1, 0));
        arma::rowvec flips(4);
        for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
            chains.sweep(1, context);
            flips += 0.5 * (count - arma::abs(arma::sum(chains.rows())));
        }
        const double expected = count * sweeps / (1.0 + std::exp(9.0));
        BOOST_TEST(std::abs(flips[0] - expected) < 4.0 * std::sqrt(expected));
        BOOST_TEST(std::abs(flips[1] - expected) < 4.0 * std::sqrt(expected));
        BOOST_TEST(flips[2] + flips[3] == 0.0);
    });
}

BOOST_AUTO_TEST_CASE(bad_parameters_and_foreign_saves_are_refused) {
    PairwiseEnergy spins = random_pairwise(width, 0.1, Random(1, 0));
    Archive saved;
    GibbsChains(spins, 500, Random(1, 0)).save(saved);
    GibbsChains fewer(spins, 64, Random(1, 0));
    BOOST_CHECK_THROW(fewer.restore(saved), InputError);
    spins.couplings(3, 4) = arma::datum::nan;
    BOOST_CHECK_THROW(fewer.set_energy(spins), std::domain_error);
    BipartiteEnergy machine = machines(width, 40, 0.1).front();
    machine.weights(69, 39) = arma::datum::inf;
    BOOST_CHECK_THROW(fewer.set_energy(machine), std::domain_error);
}

BOOST_AUTO_TEST_CASE(pair_statistics_are_exact) {
    const arma::mat rows = coins(333);
    on_every_vector_path([&](const std::string& /*path*/) {
        TestContext context(1, 2);
        const PairStatistics found = pair_statistics(rows, context);
        BOOST_TEST(deviation(found.pairs, rows.t() * rows / 333.0) < 1e-14);
        BOOST_TEST(deviation(found.means, arma::mean(rows).t()) < 1e-14);
    });
}

BOOST_AUTO_TEST_CASE(bipartite_statistics_match_matrix_products) {
    const arma::mat even = arma::join_rows(coins(2101), -coins(2101));
    // Few enough units are on for the kernels to list them, though one row has them all.
    arma::mat sparse = arma::sign(Random(14, 0).uniforms(even.n_rows, even.n_cols) - 0.95);
    sparse.row(7).ones();
    check_statistics(even);
    check_statistics(sparse);
}

BOOST_AUTO_TEST_CASE(annealing_finds_log_z_of_spins_within_its_error) {
    const PairwiseEnergy spins{reference_values("ising.json", {"couplings"}),
                               reference_values("ising.json", {"fields"})};
    const double log_z = reference_values("ising.json", {"log_z"})[0];
    check_annealing(spins, log_z);
    check_annealing(spins, log_z, reference_values("ising.json", {"means"}));
    check_annealing(replicate(spins, 11, 0.0), 11 * log_z);
    check_annealing(replicate(spins, 11, 1e-9), 11 * log_z);
}

BOOST_AUTO_TEST_CASE(annealing_of_spins_adds_up_the_legs_of_a_crooked_ladder) {
    const PairwiseEnergy spins = random_pairwise(8, 0.25, Random(15, 0));
    Rungs rungs;
    for (std::size_t k = 1; k < 20; ++k) {
        const PairwiseEnergy detour = random_pairwise(8, 0.01, Random(16, k));
        rungs.push_back(std::make_shared<const Energy>(
            PairwiseEnergy{(0.05 * static_cast<double>(k) * spins.couplings) + detour.couplings,
                           spins.fields + (0.1 * detour.fields)}));
    }
    check_annealing(spins, log_sum(log_weights(spins)), {}, rungs);
}

BOOST_AUTO_TEST_CASE(annealing_warns_of_too_few_steps_and_refuses_too_many_chains) {
    TestContext context;
    const PairwiseEnergy spins = random_pairwise(width, 0.1, Random(1, 0));
    const auto anneal = [&](const AnnealingOptions& options) {
        return anneal_log_z(spins, options, Random(2, 0), context);
    };
    BOOST_TEST(anneal({.steps = 300}).warning.empty());
    BOOST_TEST(!anneal({.steps = 1}).warning.empty());
    BOOST_CHECK_THROW(anneal({.chains = std::size_t{1} << 50U}), InputError);
}

BOOST_AUTO_TEST_CASE(annealing_finds_log_z_of_machines_within_its_error) {
    BipartiteEnergy machine{reference_values("rbm.json", {"weights"}),
                            reference_values("rbm.json", {"visible_bias"}),
                            reference_values("rbm.json", {"hidden_bias"})};
    check_annealing(machine, reference_values("rbm.json", {"visible 0/1, hidden 0/1", "log_z"})[0]);
    machine.visible_units = VisibleUnits::spin;
    machine.hidden_units = HiddenUnits::gaussian;
    machine.hidden_variance = 1.0 / 7.0;
    const std::string key = "visible -1/+1, hidden gaussian of variance 1/7";
    check_annealing(machine, reference_values("rbm.json", {key, "log_z"})[0],
                    reference_values("rbm.json", {key, "visible_means"}));
    for (const BipartiteEnergy& small : machines(5, 3, 0.4)) {
        check_annealing(replicate(small, 11), 11 * log_sum(log_weights(small)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
