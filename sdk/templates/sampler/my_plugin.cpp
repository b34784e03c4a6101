#include <ebmlab/capabilities/binary.hpp>
#include <ebmlab/sampler.hpp>

/// To serve trainers as well, override start() and provide TrainingSampler.
class MyPlugin final : public ebmlab::Sampler {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary("Runs a Metropolis chain of its own for each sample.");
        spec.param("sweeps", &MyPlugin::sweeps_, "Attempted flips per variable.").at_least(1);
        spec.needs<ebmlab::Pairwise>();
    }

    [[nodiscard]] arma::mat draw(const ebmlab::State& state, std::size_t count,
                                 ebmlab::Random random, ebmlab::Context& context) const override {
        const ebmlab::PairwiseEnergy& energy = state.as<ebmlab::Pairwise>().pairwise_energy();
        arma::mat rows(count, energy.fields.n_elem);
        // A stream for each row makes the result the same on any number of threads.
        context.parallel_for(count, [&](std::size_t row) {
            context.check_cancelled();
            rows.row(row) = run_chain(energy, random.fork(row)).t();
        });
        return rows;
    }

private:
    [[nodiscard]] arma::vec run_chain(const ebmlab::PairwiseEnergy& energy,
                                      ebmlab::Random random) const {
        const std::size_t width = energy.fields.n_elem;
        arma::vec spins = arma::sign(random.uniforms(width, 1) - 0.5);
        for (std::size_t attempt = 0; attempt < sweeps_ * width; ++attempt) {
            const std::size_t i = random.below(width);
            const double field = energy.fields[i] + arma::dot(energy.couplings.col(i), spins);
            if (random.uniform() < std::exp(-2.0 * spins[i] * field)) {
                spins[i] = -spins[i];
            }
        }
        return spins;
    }

    std::size_t sweeps_ = 50;
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
