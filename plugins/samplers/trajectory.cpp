#include <ebmlab/toolkit/annealing.hpp>
#include <ebmlab/toolkit/trajectory.hpp>

namespace ebmlab {
namespace {

class Trajectory final : public toolkit::StreamingSampler {
public:
    static void describe(Spec<Trajectory>& spec) {
        spec.summary("Tempering along the training trajectory, for binary and Potts models whose "
                     "samples fall "
                     "into clusters. In training it sets the rate to what its chains can follow.");
        spec.cite("Béreux, Decelle, Furtlehner, Rosset and Seoane, arXiv 2405.15376");
        spec.provides<TrainingSampler>().needs<Pairwise, Bipartite, Potts>().accepts(
            RowFeatures::all);
        spec.param("chains", &Trajectory::chains_,
                   "Chains that a training update averages over (by default 256), or the most that "
                   "climb the ladder to draw samples (1024 to 32768, by the model's size).")
            .at_least(32)
            .at_most(1e7);
        spec.param("sweeps", &Trajectory::sweeps_, "Sweeps over all units in each training update.")
            .at_least(1);
        spec.param("reservoir", &Trajectory::reservoir_,
                   "The samples of an earlier model that the training's chains jump to (4096 to "
                   "32768, by the model's size). More give the clusters' shares more precisely.")
            .at_least(128)
            .at_most(1e8);
        spec.param("speedup", &Trajectory::speedup_,
                   "The most by which it may multiply the trainer's `learning_rate`. With 1 it "
                   "only lowers it.")
            .at_least(1.0);
        spec.param("max_sweeps", &Trajectory::max_sweeps_,
                   "When drawing samples, the most sweeps on the way up the ladder.")
            .at_least(8);
    }

    void stream(const State& state, std::size_t count, Random random, Context& context,
                const toolkit::TakeRows& take) const override {
        const toolkit::Draw draw = toolkit::stream_annealed(
            state, count, random, context, {.chains = chains_, .max_sweeps = max_sweeps_}, take);
        if (!draw.equilibration.agreed) {
            context.warn(draw.equilibration.warning);
        }
    }

    [[nodiscard]] std::unique_ptr<Chains> start(const State& state, const Samples& /*data*/,
                                                Context& context) const override {
        return toolkit::trajectory_chains(
            state,
            {.chains = chains_.value_or(toolkit::TrajectoryOptions{}.chains),
             .sweeps = sweeps_,
             .reservoir = reservoir_,
             .speedup = speedup_},
            context.random("trajectory"), context);
    }

private:
    std::optional<std::size_t> chains_;
    std::size_t sweeps_ = toolkit::TrajectoryOptions{}.sweeps;
    std::optional<std::size_t> reservoir_;
    double speedup_ = toolkit::TrajectoryOptions{}.speedup;
    std::size_t max_sweeps_ = toolkit::ClimbOptions{}.max_sweeps;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Trajectory, "trajectory");
