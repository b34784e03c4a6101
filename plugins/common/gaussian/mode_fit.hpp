#pragma once

#include <ebmlab/context.hpp>
#include <ebmlab/spec.hpp>

// Extrapolates each eigenvalue of the covariance to infinitely many samples.
namespace ebmlab::gaussian {

struct ModeFitOptions {
    /// None takes 1 for real data and 1/2 for binary data.
    std::optional<double> exponent = std::nullopt;
    /// How many subsample sizes to spread evenly over (N, M], or the sizes themselves.
    std::variant<std::size_t, std::vector<std::size_t>> sizes = std::size_t{8};
    std::size_t resamples = 10;
};

/// Declares the options of a plugin that inherits ModeFitOptions.
template <class P> void describe_mode_fit(Spec<P>& spec) {
    spec.param("exponent", &ModeFitOptions::exponent,
               "The power of the subsample size in the fit: by default 1 for real data and 0.5 "
               "for binary data.")
        .at_least(0.1)
        .at_most(4.0);
    spec.param("sizes", &ModeFitOptions::sizes,
               "The numbers of rows in the subsamples, each above N and at most M, or how many "
               "such numbers to spread evenly.")
        .at_least(2);
    spec.param("resamples", &ModeFitOptions::resamples, "How many subsamples to average per size.")
        .at_least(1)
        .at_most(10000);
}

/// The least-squares fits of eigenvalue = amplitude / size^exponent + limit, in ascending order.
struct ModeFit {
    double exponent = 1.0;
    arma::vec sizes;
    /// N x sizes: the sorted eigenvalues, averaged over subsamples drawn without replacement.
    arma::mat eigenvalues;
    arma::vec amplitudes;
    /// As fitted, so not always positive.
    arma::vec limits;
};

/// Throws Skipped unless two different sizes lie in (N, M].
ModeFit fit_modes(const Samples& samples, const ModeFitOptions& options, Context& context);

} // namespace ebmlab::gaussian
