// Loads a file with the source `file`. Prints the CPU seconds, the peak memory in MB and the sum.
#include "support/harness.hpp"

#include <ebmlab/source.hpp>

#include <ctime>

int main(int argc, char** argv) {
    using namespace ebmlab;
    if (argc != 2) {
        fmt::print(stderr, "usage: load_csv_benchmark FILE (load_csv.py drives it)\n");
        return 2;
    }
    test::TestContext context;
    const auto source = test::make<Source>(fmt::format("{{use: file, path: '{}'}}", argv[1]));
    const std::clock_t start = std::clock();
    const Dataset dataset = source->load(context);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    const std::string status = test::read_text("/proc/self/status");
    const std::string_view peak = "VmHWM:";
    fmt::print("{} {} {}\n", seconds,
               std::stod(status.substr(status.find(peak) + peak.size())) / 1e3,
               arma::accu(dataset.samples->rows()));
}
