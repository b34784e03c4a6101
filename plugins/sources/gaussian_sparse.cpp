#include "common/synthetic/gaussian_source.hpp"

namespace ebmlab {
namespace {

class GaussianSparse final : public synthetic::GaussianSource {
public:
    static void describe(Spec<GaussianSparse>& spec) {
        spec.summary("Gaussian rows of unit variance whose couplings form a sparse random network, "
                     "for testing edge recovery.");
        spec.param("n", &GaussianSparse::n_, "The number of variables, N.").at_least(2);
        describe_rows(spec);
        spec.param("density", &GaussianSparse::density_,
                   "The share of pairs that interact; at least one pair does.")
            .above(0.0)
            .at_most(1.0);
        spec.param("strength", &GaussianSparse::strength_,
                   "The size of the couplings, as a share of that at which the covariance "
                   "would diverge.")
            .above(0.0)
            .at_most(0.9999);
        spec.provides<TrueEdges>();
    }

    [[nodiscard]] Dataset load(Context& context) const override {
        require_memory(n_, context);
        const arma::mat weights = draw_weights(context.repeat_random("network"));
        // The weights have no trace, so their lowest eigenvalue is negative.
        const double lowest = arma::vec(arma::eig_sym(weights)).min();
        arma::mat precision = arma::eye(n_, n_) - ((strength_ / lowest) * weights);
        arma::mat covariance = arma::inv_sympd(precision);
        const arma::vec deviations = arma::sqrt(covariance.diag());
        const arma::mat scales = deviations * deviations.t();
        precision %= scales;
        covariance /= scales;

        Dataset data = draw(Spectrum::of(covariance), std::move(precision), context);
        data.truth.edges = share(arma::abs(arma::sign(weights)));
        return data;
    }

private:
    /// Symmetric, with entries of either sign and of size 1/2 to 1 on an exact number of pairs.
    [[nodiscard]] arma::mat draw_weights(Random random) const {
        std::size_t pairs_left = n_ * (n_ - 1) / 2;
        auto edges_left = static_cast<std::size_t>(
            std::max(1.0, std::round(density_ * static_cast<double>(pairs_left))));
        arma::mat weights(n_, n_, arma::fill::zeros);
        for (std::size_t column = 1; column < n_; ++column) {
            for (std::size_t row = 0; row < column; ++row, --pairs_left) {
                if (random.below(pairs_left) < edges_left) {
                    const double size = 0.5 * (1.0 + random.uniform());
                    weights(row, column) = random.below(2) == 0 ? size : -size;
                    --edges_left;
                }
            }
        }
        return arma::symmatu(weights);
    }

    std::size_t n_ = 100;
    double density_ = 0.03;
    double strength_ = 0.8;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GaussianSparse, "gaussian_sparse");
