// The cost of score matching and of its linearised flow, against N, M and the width H.
#include "support/harness.hpp"
#include "support/last_step.hpp"

#include <ebmlab/capabilities/score.hpp>
#include <ebmlab/sampler.hpp>
#include <ebmlab/trainer.hpp>

#include <ctime>

namespace {

using namespace ebmlab;
using namespace ebmlab::test;

/// The least CPU time of a few tries.
double seconds(const std::function<void()>& work) {
    double least = arma::datum::inf;
    double spent = 0.0;
    for (int tries = 0; tries < 200 && spent < 0.3; ++tries) {
        const std::clock_t start = std::clock();
        work();
        const double taken = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        least = std::min(least, taken);
        spent += taken;
    }
    return least;
}

struct Size {
    std::size_t n;
    std::size_t m;
    std::size_t h;
};

struct Setting {
    explicit Setting(Size size)
        : model(make<Model>(fmt::format("{{use: score_ebm, width: {}}}", size.h))),
          objective(samples_of(Random(1, 0).normals(size.m, size.n))) {}

    [[nodiscard]] Problem problem() const { return {.model = *model, .objective = objective}; }

    std::shared_ptr<const Model> model;
    Objective objective;
};

void time_gradients(Context& context) {
    const arma::mat square = Random(1, 0).normals(512, 512);
    const double rate =
        2.0 * std::pow(512.0, 3) / seconds([&] { (void)arma::mat(square * square); });
    fmt::print("One gradient of the loss. dgemm runs at {:.0f} GFLOP/s.\n", rate / 1e9);
    fmt::print("{:>5} {:>6} {:>5} {:>9} {:>16} {:>15}\n", "N", "M", "H", "ms", "ns per row-unit",
               "of dgemm bound");
    for (const Size size : {Size{2, 1000, 64}, Size{2, 10000, 64}, Size{2, 1000, 1024},
                            Size{16, 1000, 1024}, Size{128, 1000, 1024}, Size{512, 1000, 1024}}) {
        const Setting setting(size);
        const SharedState state = setting.model->initial(setting.objective, context);
        const double time = seconds([&] {
            (void)state->as<EnergyDerivatives>().matching_loss(setting.objective.samples().rows());
        });
        // Five products with the hidden layer, and two with the quadratic term.
        const auto flops = static_cast<double>(2 * size.m * size.n * ((5 * size.h) + (2 * size.n)));
        fmt::print("{:>5} {:>6} {:>5} {:>9.2f} {:>16.1f} {:>14.0f}%\n", size.n, size.m, size.h,
                   1e3 * time, 1e9 * time / static_cast<double>(size.m * size.h),
                   100.0 * flops / rate / time);
    }
}

void time_flows(Context& context) {
    fmt::print("\nntk_flow at 41 times\n{:>5} {:>6} {:>5} {:>6} {:>6} {:>9}\n", "N", "M", "H", "P",
               "MN", "ms");
    const auto trainer = make<Trainer>("{use: ntk_flow, times: {log: [0.01, 1, 41]}}");
    for (const Size size : {Size{2, 100, 64}, Size{2, 100, 4096}, Size{2, 1000, 64},
                            Size{2, 10000, 64}, Size{2, 1000, 256}, Size{16, 128, 256}}) {
        const Setting setting(size);
        const double time = seconds([&] { (void)last_step(*trainer, setting.problem(), context); });
        fmt::print("{:>5} {:>6} {:>5} {:>6} {:>6} {:>9.0f}\n", size.n, size.m, size.h,
                   (size.h * (size.n + 2)) + (size.n * size.n), size.m * size.n, 1e3 * time);
    }
}

void time_sampling(Context& context) {
    fmt::print("\nlangevin, 1024 samples of an untrained model\n{:>5} {:>5} {:>9}\n", "N", "H",
               "ms");
    const auto sampler = make<Sampler>("langevin");
    for (const Size size : {Size{2, 1000, 64}, Size{2, 1000, 1024}, Size{32, 1000, 64}}) {
        const Setting setting(size);
        const SharedState state = setting.model->initial(setting.objective, context);
        const double time =
            seconds([&] { (void)sampler->draw(*state, 1024, Random(1, 0), context); });
        fmt::print("{:>5} {:>5} {:>9.0f}\n", size.n, size.h, 1e3 * time);
    }
}

} // namespace

int main() {
    TestContext context;
    time_gradients(context);
    time_flows(context);
    time_sampling(context);
}
