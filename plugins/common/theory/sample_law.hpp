#pragma once

#include <armadillo>

namespace ebmlab::theory {

/// What a precision with the sample's eigenvectors scores, per variable, as N grows.
struct Prediction {
    double train_energy;
    double test_energy;
    double train_log_likelihood;
    double test_log_likelihood;
    double coupling_error;
    /// Not per variable: the Frobenius distance of its covariance from the population's.
    double generation_error;
};

/// The limit of the sample covariance of M = rho N Gaussian rows, as a quadrature rule over its
/// eigenvalues (Marchenko and Pastur 1967; Ledoit and Peche 2011).
class SampleLaw {
public:
    /// `population` holds positive eigenvalues of equal weight. `rho` may be infinite.
    SampleLaw(const arma::vec& population, double rho);

    /// The nodes, ascending. For rho < 1 the first is the atom at zero.
    [[nodiscard]] const arma::vec& eigenvalues() const { return eigenvalues_; }
    /// The share of eigenvalues that each node stands for.
    [[nodiscard]] const arma::vec& masses() const { return masses_; }
    /// The density at each node; zero at an atom, and at the massless nodes on the support's edges.
    [[nodiscard]] const arma::vec& densities() const { return densities_; }
    /// u' C u and u' inv(C) u of the population C, for a sample eigenvector u at each node.
    [[nodiscard]] const arma::vec& true_variances() const { return true_variances_; }
    [[nodiscard]] const arma::vec& true_couplings() const { return true_couplings_; }

    /// `couplings` holds the precision's eigenvalue at each node.
    [[nodiscard]] Prediction predict(const arma::vec& couplings) const;
    /// The least coupling error of any estimator that keeps the sample's eigenvectors.
    [[nodiscard]] double floor() const;
    /// The expected sorted eigenvalues of `count` variables.
    [[nodiscard]] arma::vec quantiles(std::size_t count) const;

private:
    arma::vec eigenvalues_;
    arma::vec masses_;
    arma::vec densities_;
    arma::vec true_variances_;
    arma::vec true_couplings_;
    double width_;
    double mean_square_variance_;
    double mean_square_coupling_;
};

} // namespace ebmlab::theory
