#pragma once

#include <ebmlab/objective.hpp>

namespace ebmlab {

/// A precision K = sum of j u u' that shares its eigenvectors u with the training covariance.
struct Modes {
    std::shared_ptr<const Basis> basis;
    /// j for each u.
    arma::vec values;
    /// dj/dc at each uncorrected eigenvalue c. Empty when j was learnt from the data.
    arma::vec slopes = {};
};

/// A state held as modes, which builds its matrix only when asked. Provided by the trainer.
struct Spectral {
    static constexpr Capability capability{
        "ebmlab.spectral/1", "a fit that keeps the eigenvectors of the sample covariance"};
    virtual ~Spectral() = default;

    [[nodiscard]] virtual const Modes& modes() const = 0;
};

/// Promises Modes::slopes. Provided by spectral trainers, and withheld by
/// correctors that learn from the data.
struct FixedSpectralFunction {
    static constexpr Capability capability{
        "ebmlab.fixed_spectral_function/1",
        "a fit that is a fixed function of the uncorrected eigenvalues"};
};

/// The entries among some variables of a matrix that links them to no others.
struct DiagonalBlock {
    /// Ascending.
    arma::uvec variables;
    arma::mat entries;
};

/// A Model that is determined by a precision K, which training takes towards the inverse
/// covariance.
struct PrecisionModel {
    static constexpr Capability capability{"ebmlab.precision_model/1",
                                           "a model that is set by an inverse covariance"};
    virtual ~PrecisionModel() = default;

    /// The couplings are J = offset + sign * K. Penalties and initial values refer to J.
    struct Convention {
        double offset = 0.0;
        double sign = 1.0;
    };

    [[nodiscard]] virtual Convention convention() const { return {}; }
    /// The state inherits Spectral.
    [[nodiscard]] virtual SharedState from_modes(const arma::vec& mean, Modes modes) const = 0;
    /// Throws std::domain_error when the matrix is not positive definite.
    [[nodiscard]] virtual SharedState from_precision(const arma::vec& mean,
                                                     arma::mat precision) const = 0;
    /// The same, for a precision that has each variable in one of the blocks. By default it builds
    /// the whole matrix.
    [[nodiscard]] virtual SharedState from_blocks(const arma::vec& mean,
                                                  std::vector<DiagonalBlock> blocks) const;
};

} // namespace ebmlab
