// Times one pseudolikelihood fit for pseudolikelihood.py.
// Arguments: rows as raw doubles in column order, N, the estimator, and a file for the couplings.
#include "plugins/ising_cases.hpp"

#include <chrono>

int main(int count, char** arguments) {
    using namespace ebmlab::test;
    arma::mat rows;
    if (count != 5 || !rows.load(arguments[1], arma::raw_binary)) {
        fmt::print(stderr, "run it through pseudolikelihood.py\n");
        return 2;
    }
    const std::size_t width = std::stoul(arguments[2]);
    rows.reshape(rows.n_elem / width, width);
    // The first fit loads the plugins.
    (void)checkpoints(arguments[3], spins_of(rows.head_cols(2)));

    const auto start = std::chrono::steady_clock::now();
    const ebmlab::Fit fit = checkpoints(arguments[3], spins_of(rows)).back();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    fmt::print("{}\n", elapsed.count());
    return energy_of(fit).couplings.save(arguments[4], arma::raw_binary) ? 0 : 1;
}
