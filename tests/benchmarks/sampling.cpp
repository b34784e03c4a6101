// Times Gibbs sweeps and whole RBM training updates against this machine's sgemm, in one run.
// Arguments choose among `ising`, `sparse` and `rbm`; without any, all three run.

#include "common/sampling/chains.hpp"
#include "plugins/samplers/laws.hpp"
#include "support/harness.hpp"

#include <ebmlab/trainer.hpp>

#include <chrono>

namespace {

using namespace ebmlab;
using namespace ebmlab::test;

using Work = std::function<void()>;

/// The shortest time of each piece of work. They take turns, so that all meet the same load.
std::vector<double> best_seconds(const std::vector<Work>& works, std::size_t rounds) {
    std::vector<double> best(works.size(), arma::datum::inf);
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < works.size(); ++k) {
            const auto start = std::chrono::steady_clock::now();
            works[k]();
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            best[k] = std::min(best[k], taken.count());
        }
    }
    return best;
}

/// A product large enough for sgemm to reach its peak.
class Yardstick {
public:
    void operator()() { product_ = factor_ * factor_; }
    static double flops_per_second(double seconds) { return 2.0 * size * size * size / seconds; }

private:
    static constexpr std::size_t size = 1024;
    arma::fmat factor_{size, size, arma::fill::ones};
    arma::fmat product_;
};

constexpr std::size_t spin_chains = 1024;
constexpr std::size_t rounds = 15;

/// Spin updates per second on one and on two threads, then sgemm's flops per second.
std::array<double, 3> time_sweeps(const PairwiseEnergy& energy, std::size_t sweeps) {
    TestContext one(1, 1);
    TestContext two(1, 2);
    sampling::GibbsChains chains(energy, spin_chains, Random(1, 0));
    const auto seconds = best_seconds(
        {[&] { chains.sweep(sweeps, one); }, [&] { chains.sweep(sweeps, two); }, Yardstick()},
        rounds);
    const auto updates = static_cast<double>(spin_chains * sweeps * energy.fields.n_elem);
    return {updates / seconds[0], updates / seconds[1], Yardstick::flops_per_second(seconds[2])};
}

void dense_spins() {
    fmt::print("Dense Gibbs, {} chains, million spin updates/s\n", spin_chains);
    for (const std::size_t width : {64, 256, 1024}) {
        const auto n = static_cast<double>(width);
        const auto [one, two, flops] =
            time_sweeps(random_pairwise(width, 0.5 / std::sqrt(n), Random(1, 0)), 4096 / width);
        const double bound = flops / (2.0 * n);
        fmt::print("  N = {:4}: {:6.1f}; sgemm bound {:6.1f} at {:.0f} GFLOP/s; {:.2f} x the "
                   "bound; two threads {:.2f} x one\n",
                   width, one / 1e6, bound / 1e6, flops / 1e9, one / bound, two / one);
    }
}

void sparse_spins() {
    fmt::print("Sparse Gibbs, {} chains, million spin updates/s\n", spin_chains);
    for (const std::size_t degree : {4, 31}) {
        const PairwiseEnergy clique = random_pairwise(degree + 1, 0.1, Random(1, 0));
        const PairwiseEnergy energy = replicate(clique, 1024 / (degree + 1), 0.0);
        const auto [one, two, flops] = time_sweeps(energy, 16);
        fmt::print("  N = {}, {:2} neighbours: {:6.1f}; two threads {:.2f} x one\n",
                   energy.fields.n_elem, degree, one / 1e6, two / one);
    }
}

/// Whole updates of the `rbm` model by `gradient_ascent` on `gibbs`.
class Training {
public:
    static constexpr std::size_t visible = 784;
    static constexpr std::size_t hidden = 500;
    static constexpr std::size_t batch = 500;
    static constexpr std::size_t updates = 4;

    Training(const SharedSamples& data, std::size_t sweeps, std::size_t threads)
        : context_(1, threads), objective_(data),
          model_(make<Model>(fmt::format("{{use: rbm, hidden: {}, init: 0.05}}", hidden))) {
        std::vector<std::size_t> stops;
        for (std::size_t round = 1; round <= rounds; ++round) {
            stops.push_back(round * updates);
        }
        trainer_ = make<Trainer>(fmt::format(
            "{{use: gradient_ascent, learning_rate: 0.01, steps: {}, checkpoints: [{}], batch: {}, "
            "sampler: {{use: gibbs, chains: {}, sweeps: {}}}}}",
            stops.back(), fmt::join(stops, ", "), batch, batch, sweeps));
        run_ = trainer_->start({.model = *model_, .objective = objective_}, context_);
    }

    void advance() {
        while (!run_->advance(context_).checkpoint) {
        }
    }

private:
    TestContext context_;
    Objective objective_;
    std::shared_ptr<const Model> model_;
    std::shared_ptr<const Trainer> trainer_;
    std::unique_ptr<Run> run_;
};

void machines() {
    const SharedSamples data = samples_of(
        arma::sign(Random(1, 0).uniforms(5000, Training::visible) - 0.87), true, Domain::binary);
    fmt::print("RBM {} x {}, {} chains and rows per batch, training updates/s\n", Training::visible,
               Training::hidden, Training::batch);
    for (const std::size_t sweeps : {10, 1}) {
        Training one(data, sweeps, 1);
        Training two(data, sweeps, 2);
        const auto seconds =
            best_seconds({[&] { one.advance(); }, [&] { two.advance(); }, Yardstick()}, rounds);
        // Two products for each sweep, and two each for the statistics of the data and the chains.
        const auto flops = static_cast<double>(2 * Training::visible * Training::hidden *
                                               Training::batch * (2 * sweeps + 4));
        const double bound = Yardstick::flops_per_second(seconds[2]) / flops;
        const double rate = Training::updates / seconds[0];
        fmt::print("  sweeps = {:2}: {:6.1f}; sgemm bound {:5.1f}; {:.2f} x the bound; two threads "
                   "{:.2f} x one\n",
                   sweeps, rate, bound, rate / bound, seconds[0] / seconds[1]);
    }
}

} // namespace

int main(int count, char** arguments) {
    const TestContext keeps_blas_on_one_thread;
    const std::set<std::string> chosen(arguments + 1, arguments + count);
    for (const auto& [name, run] :
         {std::pair{"ising", &dense_spins}, {"sparse", &sparse_spins}, {"rbm", &machines}}) {
        if (chosen.empty() || chosen.contains(name)) {
            run();
        }
    }
}
