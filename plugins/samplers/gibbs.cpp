#include "common/ising/clusters.hpp"

#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/sampler.hpp>
#include <ebmlab/toolkit/equilibrium.hpp>
#include <ebmlab/toolkit/gaps.hpp>

namespace ebmlab {
namespace {

enum class Start : std::uint8_t { persistent, data, random };

class GibbsTraining final : public Chains {
public:
    GibbsTraining(toolkit::GibbsChains chains, std::size_t sweeps, Start start)
        : chains_(std::move(chains)), sweeps_(sweeps), start_(start) {}

    arma::vec expectation(const State& state, const arma::mat& batch, Context& context) override {
        chains_.set_energy(state, &context);
        if (start_ == Start::data) {
            chains_.start_among(batch);
        } else if (start_ == Start::random) {
            chains_.start_random();
        }
        chains_.sweep(sweeps_, context);
        return state.as<LikelihoodGradient>().statistics(chains_.rows(&context), context);
    }
    void save(Archive& archive) const override { chains_.save(archive); }
    void restore(const Archive& archive) override { chains_.restore(archive); }

private:
    toolkit::GibbsChains chains_;
    std::size_t sweeps_;
    Start start_;
};

class Gibbs final : public toolkit::StreamingSampler {
public:
    static void describe(Spec<Gibbs>& spec) {
        spec.summary(
            "Heat-bath chains for Potts models and binary ones, with or without hidden units.");
        spec.cite("Tieleman, Training restricted Boltzmann machines using approximations to the "
                  "likelihood gradient, ICML 2008");
        spec.provides<TrainingSampler>().needs<Pairwise, Bipartite, Potts>().accepts(
            RowFeatures::all);
        spec.param("chains", &Gibbs::chains_, "Chains that a training update averages over.")
            .at_least(1)
            .at_most(1e7);
        spec.param("sweeps", &Gibbs::sweeps_, "Sweeps over all units in each training update.")
            .at_least(1);
        spec.choice("start", &Gibbs::start_, {"persistent", "data", "random"},
                    "Where the chains start each update: where they stopped (at first, at training "
                    "rows), at rows of the batch (contrastive divergence), or at fair coins.");
        spec.param("skip_clusters", &Gibbs::skip_clusters_,
                   "Skips the training if the rows fall into separate clusters, whose shares these "
                   "chains cannot learn.");
        spec.param("max_sweeps", &Gibbs::max_sweeps_,
                   "When drawing samples, how long to wait for equilibrium before warning.")
            .at_least(8);
    }

    void stream(const State& state, std::size_t count, Random random, Context& context,
                const toolkit::TakeRows& take) const override {
        const toolkit::DrawOptions options{
            .chains = std::max(chains_, toolkit::DrawOptions{}.chains), .max_sweeps = max_sweeps_};
        if (const toolkit::Equilibration equilibration =
                toolkit::stream_equilibrated(state, count, random, context, options, take);
            !equilibration.agreed) {
            context.warn(equilibration.warning);
        }
    }

    [[nodiscard]] std::unique_ptr<Chains> start(const State& state, const Samples& data,
                                                Context& context) const override {
        if (start_ == Start::data && !data.has_rows()) {
            throw Skipped("`start: data` needs rows, and only moments are known");
        }
        if (skip_clusters_ && data.has_rows() && ising::Clusters::of(data).count() > 1) {
            throw Skipped(
                "the rows fall into separate clusters, between which its chains cannot move");
        }
        toolkit::require_room(chains_, 1, data.width(), context);
        toolkit::GibbsChains chains(state, chains_, context.random("gibbs"));
        if (data.has_rows()) {
            chains.start_among(toolkit::plain_spins(data));
        }
        return std::make_unique<GibbsTraining>(std::move(chains), sweeps_, start_);
    }

private:
    std::size_t chains_ = 1024;
    std::size_t sweeps_ = 1;
    Start start_ = Start::persistent;
    bool skip_clusters_ = false;
    std::size_t max_sweeps_ = toolkit::DrawOptions{}.max_sweeps;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Gibbs, "gibbs");
