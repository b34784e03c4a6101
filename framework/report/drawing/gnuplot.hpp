#pragma once

#include <optional>
#include <string>

namespace ebmlab::host::report {

struct GnuplotOutput {
    std::string out;
    std::string err;
};

/// Runs the `gnuplot` on the PATH, without a shell or start-up files. It stops at the first error.
/// Empty when it cannot be started.
std::optional<GnuplotOutput> run_gnuplot(const std::string& commands);

} // namespace ebmlab::host::report
