// Times Gibbs sweeps and whole RBM training updates against this machine's sgemm, in one run.
// Arguments choose among `ising`, `sparse` and `rbm`; without any, all three run.

#include "plugins/samplers/laws.hpp"
#include "support/harness.hpp"

#include <ebmlab/toolkit/chains.hpp>
#include <ebmlab/trainer.hpp>

#include <ctime>

namespace {

using namespace ebmlab;
using namespace ebmlab::test;

using Work = std::function<void()>;

double seconds_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

struct Medians {
    arma::rowvec elapsed;
    /// The calling thread's processor time, which leaves out the turns of other programs.
    arma::rowvec own;
};

/// The median time of each piece of work. They take turns, so that all meet the same load.
Medians median_seconds(const std::vector<Work>& works, std::size_t rounds) {
    arma::mat elapsed(rounds, works.size());
    arma::mat own(rounds, works.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < works.size(); ++k) {
            const double start = seconds_on(CLOCK_MONOTONIC);
            const double own_start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
            works[k]();
            own(round, k) = seconds_on(CLOCK_THREAD_CPUTIME_ID) - own_start;
            elapsed(round, k) = seconds_on(CLOCK_MONOTONIC) - start;
        }
    }
    return {.elapsed = arma::median(elapsed), .own = arma::median(own)};
}

/// The same work on one thread and on two, beside what the machine could do meanwhile.
struct Timing {
    double seconds;
    double sgemm_flops_per_second;
    /// Says how much a second thread gave the work, and two separate sgemm calls.
    std::string scaling;
};

constexpr std::size_t rounds = 24;

Timing measure_scaling(const Work& on_one, const Work& on_two) {
    // Large enough for sgemm to reach its peak.
    constexpr std::size_t size = 1024;
    const TestContext two(1, 2);
    const arma::fmat factor(size, size, arma::fill::ones);
    std::array<arma::fmat, 2> products;
    const auto multiply = [&](std::size_t k) { products.at(k) = factor * factor; };
    const auto [seconds, own] = median_seconds(
        {on_one, on_two, [&] { two.parallel_for(2, multiply); }, [&] { multiply(0); }}, rounds);
    return {.seconds = own[0],
            .sgemm_flops_per_second = 2.0 * size * size * size / own[3],
            .scaling = fmt::format("two threads {:.2f} x one (sgemm {:.2f} x)",
                                   seconds[0] / seconds[1], 2.0 * seconds[3] / seconds[2])};
}

constexpr std::size_t spin_chains = 1024;

/// Its seconds are those of one spin update.
Timing time_sweeps(const PairwiseEnergy& energy) {
    constexpr std::size_t updates_per_chain = 6144;
    const std::size_t sweeps = updates_per_chain / energy.fields.n_elem;
    TestContext one(1, 1);
    TestContext two(1, 2);
    toolkit::GibbsChains chains(energy, spin_chains, Random(1, 0));
    Timing timing =
        measure_scaling([&] { chains.sweep(sweeps, one); }, [&] { chains.sweep(sweeps, two); });
    timing.seconds /= static_cast<double>(spin_chains * sweeps * energy.fields.n_elem);
    return timing;
}

void dense_spins() {
    fmt::print("Dense Gibbs, {} chains, million spin updates/s\n", spin_chains);
    for (const std::size_t width : {64, 256, 1024}) {
        const auto n = static_cast<double>(width);
        const Timing timing = time_sweeps(random_pairwise(width, 0.5 / std::sqrt(n), Random(1, 0)));
        const double rate = 1e-6 / timing.seconds;
        const double bound = 1e-6 * timing.sgemm_flops_per_second / (2.0 * n);
        fmt::print("  N = {:4}: {:6.1f}, {:.2f} x the sgemm bound of {:.1f}; {}\n", width, rate,
                   rate / bound, bound, timing.scaling);
    }
}

void sparse_spins() {
    fmt::print("Sparse Gibbs, {} chains, million spin updates/s\n", spin_chains);
    for (const std::size_t degree : {3, 15, 31, 127}) {
        const PairwiseEnergy clique = random_pairwise(degree + 1, 0.1, Random(1, 0));
        const Timing timing = time_sweeps(replicate(clique, 1024 / (degree + 1), 0.0));
        fmt::print("  N = 1024, {:3} neighbours: {:6.1f}; {}\n", degree, 1e-6 / timing.seconds,
                   timing.scaling);
    }
}

/// Whole updates of the `rbm` model by `gradient_ascent` on `gibbs`.
class Training {
public:
    static constexpr std::size_t visible = 784;
    static constexpr std::size_t hidden = 500;
    static constexpr std::size_t batch = 500;
    // Several to a turn, so that the second thread is awake, as it is in a training.
    static constexpr std::size_t updates = 3;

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
    fmt::print("RBM {} x {}, {} chains and rows per batch, training updates/s\n", Training::visible,
               Training::hidden, Training::batch);
    // Handwritten digits have 13% of their pixels on. The statistics are faster with few units on.
    for (const auto& [sweeps, share_on] : {std::pair{10, 0.13}, {1, 0.13}, {10, 0.5}, {1, 0.5}}) {
        const SharedSamples data = samples_of(
            arma::sign(Random(1, 0).uniforms(5000, Training::visible) - (1.0 - share_on)), true,
            Domain::binary);
        Training one(data, sweeps, 1);
        Training two(data, sweeps, 2);
        const Timing timing = measure_scaling([&] { one.advance(); }, [&] { two.advance(); });
        // Two products for each sweep, and two each for the statistics of the data and the chains.
        const auto flops = static_cast<double>(2 * Training::visible * Training::hidden *
                                               Training::batch * (2 * sweeps + 4));
        const double bound = timing.sgemm_flops_per_second / flops;
        const double rate = Training::updates / timing.seconds;
        fmt::print("  sweeps = {:2}, {:.0f}% on: {:6.1f}, {:.2f} x the sgemm bound of {:.1f}; {}\n",
                   sweeps, 100.0 * share_on, rate, rate / bound, bound, timing.scaling);
    }
}

} // namespace

int main(int count, char** arguments) {
    const std::set<std::string> chosen(arguments + 1, arguments + count);
    for (const auto& [name, run] :
         {std::pair{"ising", &dense_spins}, {"sparse", &sparse_spins}, {"rbm", &machines}}) {
        if (chosen.empty() || chosen.contains(name)) {
            run();
            std::fflush(stdout);
        }
    }
}
