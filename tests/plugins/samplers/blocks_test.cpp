#include "plugins/samplers/laws.hpp"
#include "support/harness.hpp"

#include <ebmlab/toolkit/blocks.hpp>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(blocks_test)

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

/// A width at which a block has no more than its fewest rows.
constexpr std::size_t very_wide = 10'000'000;

std::vector<arma::mat> blocks_of(const Sampler& sampler, const State& state,
                                 const toolkit::Blocks& blocks) {
    TestContext context;
    std::vector<arma::mat> drawn;
    toolkit::draw_in_blocks(sampler, state, blocks, Random(1, 0), context,
                            [&](arma::mat rows) { drawn.push_back(std::move(rows)); });
    return drawn;
}

arma::mat joined(const std::vector<arma::mat>& blocks) {
    arma::mat rows;
    for (const arma::mat& block : blocks) {
        rows = arma::join_cols(rows, block);
    }
    return rows;
}

struct Uniforms final : Sampler {
    [[nodiscard]] arma::mat draw(const State& /*state*/, std::size_t count, Random random,
                                 Context& /*context*/) const override {
        return random.uniforms(count, 1);
    }
};

} // namespace

BOOST_AUTO_TEST_CASE(blocks_are_bounded_in_cells_and_none_is_small) {
    for (const std::size_t width : {1, 100, 20'000}) {
        const toolkit::Blocks blocks(3'000'001, width);
        std::size_t total = 0;
        for (std::size_t k = 0; k < blocks.size(); ++k) {
            total += blocks.rows_of(k);
        }
        BOOST_TEST(total == 3'000'001U);
        BOOST_TEST(blocks.rows_of(0) * width > 1'000'000U);
        BOOST_TEST(blocks.rows_of(blocks.size() - 1) >= blocks.rows_of(0));
        BOOST_TEST(blocks.rows_of(blocks.size() - 1) * width < 2'100'000U);
    }
}

BOOST_AUTO_TEST_CASE(chains_go_on_from_block_to_block) {
    const SharedState state = state_of(random_pairwise(5, 0.35, Random(3, 0)));
    for (const char* yaml : {"gibbs", "{use: parallel_tempering, temperatures: 3}",
                             "{use: trajectory, chains: 512}"}) {
        TestContext context;
        const auto sampler = make<Sampler>(yaml);
        const std::vector<arma::mat> blocks = blocks_of(*sampler, *state, {3000, very_wide, 700});
        BOOST_TEST(blocks.size() == 4U);
        BOOST_TEST(deviation(joined(blocks), sampler->draw(*state, 3000, Random(1, 0), context)) ==
                       0.0,
                   yaml);
    }
}

BOOST_AUTO_TEST_CASE(a_plain_sampler_gets_new_numbers_for_each_block) {
    const arma::mat rows =
        joined(blocks_of(Uniforms(), *state_of(PairwiseEnergy{}), {50, very_wide, 8}));
    BOOST_TEST(arma::vec(arma::unique(rows)).n_elem == 50U);
}

BOOST_AUTO_TEST_SUITE_END()
