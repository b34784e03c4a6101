// Times the Gaussian plugins on the rows that gaussian.py gives it, and prints `name value` lines.
#include "plugins/gaussian_cases.hpp"

#include <cblas.h>
#include <ctime>

using namespace ebmlab;
using namespace ebmlab::test;

namespace {

template <class Work> void report_seconds(std::string_view name, const Work& work) {
    const std::clock_t start = std::clock();
    work();
    fmt::print("{} {}\n", name, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

arma::mat read_matrix(const std::filesystem::path& path, std::size_t columns) {
    arma::mat values;
    if (!values.load(path.string(), arma::raw_binary)) {
        throw std::runtime_error("cannot read " + path.string());
    }
    values.reshape(values.n_elem / columns, columns);
    return values;
}

/// Measures every checkpoint, and returns the time of the lowest value.
double lowest_at(const std::vector<Fit>& curve, std::string_view name, Context& context) {
    const auto metric = make<Metric>(name);
    arma::vec values(curve.size());
    for (std::size_t i = 0; i < curve.size(); ++i) {
        values[i] = metric->measure(curve[i], context).values[0];
    }
    return curve[values.index_min()].time;
}

} // namespace

int main(int count, char** arguments) {
    if (count != 3) {
        fmt::print(stderr, "usage: gaussian_benchmark FOLDER N; run it through gaussian.py\n");
        return 2;
    }
    openblas_set_num_threads(1);
    const std::filesystem::path folder = arguments[1];
    const std::size_t n = std::stoul(arguments[2]);
    const arma::mat rows = read_matrix(folder / "train", n);
    const SharedSamples test = samples_of(read_matrix(folder / "test", n));
    Truth truth;
    truth.couplings = share(read_matrix(folder / "truth", n));
    TestContext context;

    Fit shrunk;
    arma::mat copy = rows;
    report_seconds("ledoit_wolf",
                   [&] { shrunk = gebm_fit(samples_of(std::move(copy)), "ledoit_wolf"); });
    couplings_of(shrunk).save((folder / "precision").string(), arma::raw_binary);

    report_seconds("bare", [&] {
        const arma::mat scatter = rows.t() * rows;
        arma::vec values;
        arma::mat vectors;
        arma::eig_sym(values, vectors, scatter, "dc");
    });
    // What the two metrics need beyond that: the test rows' covariance, and half a product each.
    arma::mat product = *truth.couplings;
    report_seconds("products", [&] {
        const arma::mat scatter = test->rows().t() * test->rows();
        const auto size = static_cast<blasint>(n);
        for (const arma::mat* matrix : {&scatter, truth.couplings.get()}) {
            cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, size,
                        size, 1.0, matrix->memptr(), size, product.memptr(), size);
        }
    });
    std::vector<Fit> curve;
    copy = rows;
    report_seconds("curve", [&] {
        curve = checkpoints(
            "{model: gebm, trainer: {use: spectral_flow, times: {log: [0.01, 1e4, 200]}}}",
            samples_of(std::move(copy)), truth, test);
        fmt::print("best_time {}\n", lowest_at(curve, "coupling_error", context));
        lowest_at(curve, "test_log_likelihood", context);
    });
    report_seconds("stein",
                   [&] { fmt::print("stein_time {}\n", lowest_at(curve, "stein_risk", context)); });
}
