#pragma once

#include "support/harness.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/spectral.hpp>

// Data and shorthands for the tests of the Gaussian plugins.
namespace ebmlab::test {

inline Truth gaussian_truth(const arma::mat& precision) {
    const std::size_t n = precision.n_rows;
    Truth truth;
    truth.couplings = share(precision);
    truth.population = std::make_shared<const Samples>(
        Variables::numbered(n, Domain::real),
        Moments::of_covariance(arma::zeros(n), arma::inv_sympd(precision)),
        std::numeric_limits<double>::infinity(), Sampling{.center = false, .groups = {}});
    return truth;
}

/// Independent variables with these variances.
inline arma::mat gaussian_rows(std::size_t count, const arma::vec& variances, std::uint64_t seed) {
    arma::mat rows = Random(seed, 0).normals(count, variances.n_elem);
    const arma::vec deviations = arma::sqrt(variances);
    rows.each_row() %= deviations.t();
    return rows;
}

/// Chains of ten variables, in which neighbours correlate by 0.7, plus `factor` times a common
/// signal.
inline arma::mat chained_rows(std::size_t count, std::size_t width, std::uint64_t seed,
                              double factor = 0.0) {
    arma::mat rows = Random(seed, 0).normals(count, width);
    for (std::size_t j = 1; j < width; ++j) {
        if (j % 10 != 0) {
            rows.col(j) = (0.7 * rows.col(j - 1)) + (std::sqrt(0.51) * rows.col(j));
        }
    }
    return rows + (factor * Random(seed, 1).normals(count, 1) * Random(0, 2).normals(1, width));
}

/// Each cell is a gap with the probability `share`.
inline arma::uchar_mat random_gaps(const arma::mat& rows, double share, std::uint64_t seed) {
    return arma::conv_to<arma::uchar_mat>::from(Random(seed, 3).uniforms(rows.n_rows, rows.n_cols) >
                                                share);
}

inline SharedSamples sampled_as(const arma::mat& rows, Sampling sampling) {
    return std::make_shared<const Samples>(Variables::numbered(rows.n_cols, Domain::real), rows,
                                           std::move(sampling));
}

/// The last checkpoint of gebm.
inline Fit gebm_fit(const SharedSamples& train, std::string_view correctors,
                    std::string_view trainer = "closed_form", const Truth& truth = {}) {
    return checkpoints(
               fmt::format("{{correctors: [{}], model: gebm, trainer: {}}}", correctors, trainer),
               train, truth)
        .back();
}

/// The same on the rows and the truth of gaussian.json.
inline Fit reference_fit(std::string_view correctors, std::string_view trainer = "closed_form") {
    return gebm_fit(samples_of(reference_matrix("gaussian_samples.csv"), false), correctors,
                    trainer, gaussian_truth(reference_matrix("gaussian_truth.csv")));
}

inline const arma::mat& couplings_of(const Fit& fit) {
    return fit.state->as<Couplings>().couplings();
}

inline const Modes& modes_of(const Fit& fit) {
    return fit.state->as<Spectral>().modes();
}

/// A predicate for BOOST_CHECK_EXCEPTION.
inline auto mentions(std::string_view text) {
    return [text](const std::exception& error) {
        return std::string_view(error.what()).find(text) != std::string_view::npos;
    };
}

} // namespace ebmlab::test
