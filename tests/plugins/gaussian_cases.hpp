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
