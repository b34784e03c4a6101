#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/sampler.hpp>
#include <ebmlab/toolkit/chains.hpp>
#include <ebmlab/toolkit/equilibrium.hpp>
#include <ebmlab/toolkit/gaps.hpp>

namespace ebmlab {
namespace {

class TemperedTraining final : public Chains {
public:
    TemperedTraining(toolkit::TemperedChains chains, std::size_t sweeps)
        : chains_(std::move(chains)), sweeps_(sweeps) {}

    arma::vec expectation(const State& state, const arma::mat& /*batch*/,
                          Context& context) override {
        chains_.set_energy(state, &context);
        chains_.sweep(sweeps_, context);
        if (std::string warning = chains_.swap_warning(); !warning.empty() && !warned_) {
            context.warn(std::move(warning));
            warned_ = true;
        }
        return state.as<LikelihoodGradient>().statistics(chains_.rows(&context), context);
    }
    void save(Archive& archive) const override { chains_.save(archive); }
    void restore(const Archive& archive) override { chains_.restore(archive); }

private:
    toolkit::TemperedChains chains_;
    std::size_t sweeps_;
    bool warned_ = false;
};

class ParallelTempering final : public toolkit::StreamingSampler {
public:
    static void describe(Spec<ParallelTempering>& spec) {
        using Self = ParallelTempering;
        spec.summary("Heat-bath chains that swap with hotter replicas, for binary models whose "
                     "modes Gibbs sampling cannot cross.");
        spec.cite("Hukushima and Nemoto, Exchange Monte Carlo method and application to spin glass "
                  "simulations, J. Phys. Soc. Jpn. 65, 1604 (1996)");
        spec.provides<TrainingSampler>().needs<Pairwise, Bipartite>();
        spec.param("chains", &Self::chains_, "Chains at each temperature.")
            .at_least(1)
            .at_most(1e7);
        spec.param("sweeps", &Self::sweeps_,
                   "Sweeps in each training update, each followed by a round of swaps.")
            .at_least(1);
        spec.param("temperatures", &Self::temperatures_,
                   "Replicas of each chain, from the model down to independent units.")
            .at_least(2)
            .at_most(1e4);
        spec.param("max_sweeps", &Self::max_sweeps_,
                   "When drawing samples, how long to wait for equilibrium before warning.")
            .at_least(8);
    }

    void stream(const State& state, std::size_t count, Random random, Context& context,
                const toolkit::TakeRows& take) const override {
        const toolkit::EnergyRef energy(state);
        energy.require_binary();
        const std::size_t wanted = std::max(chains_, toolkit::enough_chains_to_check);
        toolkit::require_room(wanted, temperatures_, energy.width(), context);
        toolkit::TemperedChains chains(energy, wanted, temperatures_, random);
        const toolkit::Equilibration equilibration =
            toolkit::stream_equilibrated(chains, count, max_sweeps_, context, take);
        for (const std::string& warning : {equilibration.warning, chains.swap_warning()}) {
            if (!warning.empty()) {
                context.warn(warning);
            }
        }
    }

    [[nodiscard]] std::unique_ptr<Chains> start(const State& state, const Samples& data,
                                                Context& context) const override {
        toolkit::require_room(chains_, temperatures_, data.width(), context);
        toolkit::TemperedChains chains(state, chains_, temperatures_,
                                       context.random("parallel_tempering"),
                                       data.moments()->mean());
        if (data.has_rows()) {
            chains.start_among(toolkit::plain_spins(data));
        }
        return std::make_unique<TemperedTraining>(std::move(chains), sweeps_);
    }

private:
    std::size_t chains_ = 256;
    std::size_t sweeps_ = 1;
    std::size_t temperatures_ = 16;
    std::size_t max_sweeps_ = toolkit::DrawOptions{}.max_sweeps;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::ParallelTempering, "parallel_tempering");
