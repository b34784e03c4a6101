#include "common/gaussian/rank.hpp"

#include <ebmlab/error.hpp>

#include <fmt/core.h>

namespace ebmlab::gaussian {
namespace {

const char* likely_cause(const Samples& samples) {
    if (samples.count() - (samples.sampling().center ? 1.0 : 0.0) <
        static_cast<double>(samples.width())) {
        return "";
    }
    const arma::vec& variances = samples.moments()->variances();
    return variances.min() > 0.0 && variances.min() < 1e-12 * variances.max()
               ? " (the columns' scales are too far apart; add the transform standardize)"
               : " (some columns are constant, or combinations of others)";
}

} // namespace

void skip_as_singular(const Samples& samples, std::size_t rank) {
    throw Skipped(fmt::format(
        "it needs a covariance of full rank, and M = {} samples of N = {} variables give rank {}{}",
        samples.count(), samples.width(), rank, likely_cause(samples)));
}

const arma::vec& positive_eigenvalues(const Samples& samples) {
    const Spectrum& spectrum = samples.moments()->spectrum();
    if (spectrum.rank() < samples.width()) {
        skip_as_singular(samples, spectrum.rank());
    }
    return spectrum.values;
}

double aspect_ratio_below_one(const Samples& samples) {
    const auto n = static_cast<double>(samples.width());
    if (samples.degrees_of_freedom() <= n) {
        throw Skipped(fmt::format("it needs more independent samples than variables, and has "
                                  "M = {:g} for N = {}",
                                  samples.degrees_of_freedom(), n));
    }
    return n / samples.degrees_of_freedom();
}

double bessel_factor(const Samples& samples) {
    return samples.sampling().center ? 1.0 + (1.0 / samples.degrees_of_freedom()) : 1.0;
}

} // namespace ebmlab::gaussian
