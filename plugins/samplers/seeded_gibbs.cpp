#include "common/rbm/layers.hpp"
#include "common/rbm/modes.hpp"
#include "common/rbm/seeds.hpp"

#include <ebmlab/sampler.hpp>
#include <ebmlab/toolkit/annealing.hpp>

namespace ebmlab {
namespace {

class SeededGibbs final : public toolkit::StreamingSampler {
public:
    static void describe(Spec<SeededGibbs>& spec) {
        spec.summary(
            "Draws from a restricted Boltzmann machine that ebmlab 0.1.0 saved, which has no "
            "ladder, with one Gibbs chain per sample started from the seeds in its file.");
        spec.param("sweeps", &SeededGibbs::sweeps_, "The length of each chain.").at_least(1);
        spec.needs<Bipartite>().needs<rbm::Seeds>();
    }

    void stream(const State& state, std::size_t count, Random random, Context& context,
                const toolkit::TakeRows& take) const override {
        const arma::mat seeds = state.as<rbm::Seeds>().seeds();
        if (seeds.empty()) {
            const toolkit::Draw drawn =
                toolkit::stream_annealed(state, count, random, context, {}, take);
            if (!drawn.equilibration.agreed) {
                context.warn(drawn.equilibration.warning);
            }
            return;
        }
        const BipartiteEnergy& energy = state.as<Bipartite>().bipartite_energy();
        const toolkit::Blocks blocks(count, energy.weights.n_rows, checked_chains);
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            arma::mat rows =
                run_from_seeds(energy, seeds, std::max(blocks.rows_of(block), checked_chains),
                               toolkit::Blocks::stream_of(block, random), context);
            if (block == 0) {
                compare_with_unseeded(state, rows, random, context);
            }
            rows.resize(blocks.rows_of(block), rows.n_cols);
            take(std::move(rows));
        }
    }

private:
    static constexpr std::size_t checked_chains = 256;

    [[nodiscard]] arma::mat run_from_seeds(const BipartiteEnergy& energy, const arma::mat& seeds,
                                           std::size_t count, Random random,
                                           Context& context) const {
        toolkit::require_room(count, 1, energy.weights.n_rows, context);
        arma::uvec chosen(count);
        chosen.imbue([&] { return random.below(seeds.n_rows); });
        toolkit::GibbsChains seeded(energy, count, random.fork("seeded"));
        seeded.start_from(rbm::Layer::visible(energy).draw_spins(
            rbm::visible_fields(energy, seeds.rows(chosen)), random));
        return run(seeded, context);
    }

    void compare_with_unseeded(const State& state, const arma::mat& rows, const Random& random,
                               Context& context) const {
        toolkit::GibbsChains unseeded(state, checked_chains, random.fork("unseeded"));
        if (!rbm::agree_along_modes(state, rows.head_rows(checked_chains),
                                    run(unseeded, context))) {
            context.warn(fmt::format(
                "Chains from noise do not reach the machine's clusters in the same shares within "
                "{} sweeps. The samples follow the machine inside each cluster, but the clusters' "
                "shares are those of the training rows.",
                sweeps_));
        }
    }

    [[nodiscard]] arma::mat run(toolkit::GibbsChains& chains, Context& context) const {
        chains.sweep(sweeps_, context);
        return chains.rows(&context);
    }

    std::size_t sweeps_ = 500;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::SeededGibbs, "seeded_gibbs");
