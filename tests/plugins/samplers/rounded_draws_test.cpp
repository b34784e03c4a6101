// The kernels settle most draws in 16 bits. Given the same random numbers, textbook heat-bath
// sampling in double precision must give the very same states.
#include "plugins/samplers/laws.hpp"
#include "support/harness.hpp"

#include <ebmlab/toolkit/chains.hpp>

#include <bit>
#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(rounded_draws_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

constexpr std::size_t word = 32;
/// Three blocks, so that the tile has a spare one.
constexpr std::size_t chain_count = 96;

/// The 32 xoshiro128+ generators of a block of chains.
class Lanes {
public:
    explicit Lanes(const std::uint64_t* saved) {
        for (std::size_t k = 0; k < 4 * word; ++k) {
            states_.at(k % word).at(k / word) = static_cast<std::uint32_t>(saved[k]);
        }
    }

    /// The first 16 bits of a uniform number for each of 32 draws in at least so many lines.
    std::vector<double> starts(std::size_t lines) {
        std::vector<double> halves;
        while (halves.size() < lines * word) {
            for (const std::uint32_t bits : next()) {
                halves.push_back((bits & 0xFFFFU) ^ 0x8000U);
                halves.push_back((bits >> 16U) ^ 0x8000U);
            }
        }
        return halves;
    }

    bool turns_on(double log_odds, double start) {
        const double chance = 65536.0 / (1.0 + std::exp(-log_odds));
        if (start < chance && chance < start + 1.0) {
            return start + ((next().front() + 0.5) * 0x1p-32) < chance;
        }
        return start < chance;
    }

private:
    std::array<std::uint32_t, word> next() {
        std::array<std::uint32_t, word> bits{};
        for (std::size_t lane = 0; lane < word; ++lane) {
            auto& [a, b, c, d] = states_.at(lane);
            bits.at(lane) = a + d;
            const std::uint32_t shifted = b << 9U;
            c ^= a;
            d ^= b;
            b ^= c;
            a ^= d;
            c ^= shifted;
            d = std::rotl(d, 11);
        }
        return bits;
    }

    std::array<std::array<std::uint32_t, 4>, word> states_{};
};

/// `spins` has a column for each chain of a block.
void textbook_sweep(const PairwiseEnergy& energy, arma::mat& spins, Lanes& lanes) {
    std::vector<double> starts;
    for (std::size_t i = 0; i < spins.n_rows; ++i) {
        if (i % word == 0) {
            starts = lanes.starts(std::min<std::size_t>(word, spins.n_rows - i));
        }
        const arma::rowvec fields = (energy.couplings.col(i).t() * spins) + energy.fields[i];
        for (std::size_t c = 0; c < word; ++c) {
            spins(i, c) = lanes.turns_on(2.0 * fields[c], starts[(i % word * word) + c]) ? 1 : -1;
        }
    }
}

arma::mat draw_layer(const arma::mat& weights, const arma::vec& bias, const arma::mat& sources,
                     Lanes& lanes) {
    arma::mat units = weights * sources;
    for (std::size_t first = 0; first < units.n_rows; first += word) {
        const std::vector<double> starts = lanes.starts(word);
        for (std::size_t c = 0; c < word; ++c) {
            for (std::size_t i = first; i < std::min<std::size_t>(first + word, units.n_rows);
                 ++i) {
                units(i, c) =
                    lanes.turns_on(units(i, c) + bias[i], starts[(c * word) + i - first]) ? 1 : 0;
            }
        }
    }
    return units;
}

void textbook_sweep(const BipartiteEnergy& energy, arma::mat& spins, Lanes& lanes) {
    const arma::mat hidden =
        draw_layer(energy.weights.t(), energy.hidden_bias, 0.5 * (spins + 1.0), lanes);
    spins = (2.0 * draw_layer(energy.weights, energy.visible_bias, hidden, lanes)) - 1.0;
}

template <class Energy> void check_draws(const Energy& energy, const std::string& name) {
    constexpr std::size_t sweeps = 40;
    const auto fresh = [&] { return toolkit::GibbsChains(energy, chain_count, Random(21, 0)); };
    Archive saved;
    fresh().save(saved);
    const Archive::Words& words = saved.words("tiles");
    arma::mat expected = fresh().rows().t();
    std::vector<arma::mat> history(sweeps, expected);
    for (std::size_t block = 0; block < chain_count / word; ++block) {
        // A tile's save ends with its four blocks' generators.
        Lanes lanes(&words[words.size() - ((4 - block) * 4 * word)]);
        const arma::span own(block * word, ((block + 1) * word) - 1);
        arma::mat spins = expected.cols(own);
        for (arma::mat& after : history) {
            textbook_sweep(energy, spins, lanes);
            after.cols(own) = spins;
        }
    }
    on_every_vector_path([&](const std::string& path) {
        TestContext context;
        toolkit::GibbsChains chains = fresh();
        std::size_t differences = 0;
        for (const arma::mat& after : history) {
            chains.sweep(1, context);
            differences += arma::accu(chains.rows().t() != after);
        }
        BOOST_TEST(differences == 0U, name << " on " << path << ": " << differences << " differ");
    });
}

/// Values whose sums float32 holds exactly, yet far finer than the 16-bit steps.
arma::mat on_grid(const arma::mat& values) {
    return arma::round(values * 0x1p17) * 0x1p-17;
}

PairwiseEnergy spins_with(const arma::mat& couplings, const arma::vec& fields) {
    PairwiseEnergy energy{on_grid(arma::symmatu(couplings)), on_grid(fields)};
    energy.couplings.diag().zeros();
    return energy;
}

/// Mostly too small for one step, with a few of size one.
arma::mat large_and_tiny(std::size_t rows, std::size_t columns) {
    Random random(22, 0);
    arma::mat values = 4e-5 * random.uniforms(rows, columns);
    const arma::uvec large = arma::find(random.uniforms(rows, columns) < 0.02);
    values(large) = random.normals(large.n_elem, 1);
    return values;
}

} // namespace

BOOST_AUTO_TEST_CASE(spins_are_drawn_as_their_true_fields_say) {
    constexpr std::size_t width = 135;
    const PairwiseEnergy glass = random_pairwise(width, 0.08, Random(23, 0));
    check_draws(spins_with(glass.couplings, glass.fields), "a glass");
    check_draws(spins_with(large_and_tiny(width, width), glass.fields), "large and tiny");
    // Equal couplings are all rounded the same way, and an ordered state adds their errors up.
    for (const double coupling : {0.0101, 0.0113}) {
        check_draws(spins_with(coupling * arma::ones(width, width), 0.2 * arma::ones(width)),
                    "a magnet");
    }
    check_draws(spins_with(1e-5 * arma::ones(width, width), arma::linspace(-7.0, 7.0, width)),
                "the whole logistic curve");
}

BOOST_AUTO_TEST_CASE(layers_are_drawn_as_their_true_fields_say) {
    BipartiteEnergy machine =
        random_bipartite(135, 70, 0.3, VisibleUnits::binary, HiddenUnits::binary, Random(24, 0));
    machine.visible_bias = on_grid(machine.visible_bias);
    machine.hidden_bias = on_grid(machine.hidden_bias);
    for (const arma::mat& weights : {arma::mat(machine.weights), large_and_tiny(135, 70),
                                     arma::mat(0.0101 * arma::ones(135, 70))}) {
        machine.weights = on_grid(weights);
        check_draws(machine, "a machine");
    }
}

// One large weight in each word makes the step coarse, so that rounding drops all the others. With
// nearly all sources on, the undecided units then lose almost as much as the bound allows.
BOOST_AUTO_TEST_CASE(the_worst_case_of_rounding_changes_no_draw) {
    constexpr std::size_t width = 128;
    constexpr double dropped = 1.6e-4;
    arma::mat couplings(width, width, arma::fill::value(dropped / 4));
    arma::vec fields(width, arma::fill::value(4.0));
    for (std::size_t i = 0; i < width; i += word) {
        couplings(i, i + 1) = 3.0;
        fields.subvec(i + 2, i + 3).zeros();
    }
    check_draws(spins_with(couplings, fields), "spins");
}

BOOST_AUTO_TEST_SUITE_END()
