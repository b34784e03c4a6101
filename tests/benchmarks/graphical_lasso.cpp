// Fits the graphical lasso to a covariance. Writes the precision, and prints the CPU seconds.
#include "support/harness.hpp"

#include <ebmlab/capabilities/couplings.hpp>

#include <ctime>

int main(int argc, char** argv) {
    using namespace ebmlab;
    arma::mat covariance;
    if (argc != 6 || !covariance.load(argv[1], arma::raw_binary)) {
        fmt::print(stderr,
                   "usage: graphical_lasso_benchmark COVARIANCE PRECISION LAMBDA RUNS TOLERANCE "
                   "(graphical_lasso.py drives it)\n");
        return 2;
    }
    const auto width = static_cast<std::size_t>(std::lround(std::sqrt(covariance.n_elem)));
    covariance.reshape(width, width);
    const auto samples = std::make_shared<const Samples>(
        Variables::numbered(width, Domain::real),
        Moments::of_covariance(arma::zeros(width), covariance), arma::datum::inf, Sampling{});
    const std::string estimator =
        fmt::format("{{model: gebm, trainer: {{use: graphical_lasso, lambda: {}, tolerance: {}}}}}",
                    argv[3], argv[5]);
    double fastest = arma::datum::inf;
    Fit fit;
    for (int run = 0; run < std::stoi(argv[4]); ++run) {
        const std::clock_t start = std::clock();
        fit = test::checkpoints(estimator, samples).back();
        fastest = std::min(fastest, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    fmt::print("{}\n", fastest);
    return fit.state->as<Couplings>().couplings().save(argv[2], arma::raw_binary) ? 0 : 1;
}
