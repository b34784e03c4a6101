#include "common/gaussian/correctors.hpp"

namespace ebmlab {
namespace {

/// The mean over rows of the fourth power of their distance from the mean.
double mean_fourth_power(const Samples& samples) {
    const RowView& rows = samples.view();
    arma::vec squares(rows.height(), arma::fill::zeros);
    for (std::size_t column = 0; column < rows.width(); ++column) {
        squares += arma::square(rows.column(column) - samples.moments()->mean()[column]);
    }
    return arma::dot(squares, squares) / samples.count();
}

class LedoitWolf final : public Corrector {
public:
    static void describe(Spec<LedoitWolf>& spec) {
        spec.summary("Shrinks the covariance linearly towards a multiple of the identity, by the "
                     "amount that minimises its expected squared error.");
        spec.cite("Ledoit, Wolf (2004), A well-conditioned estimator for large-dimensional "
                  "covariance matrices");
        spec.accepts(RowFeatures::weights);
        // It decomposes no N x N matrix, which is most of its speed.
        spec.changes(Part::moments).withholds<Spectral, FixedSpectralFunction>();
    }

    void apply(Objective& objective, Context& /*context*/) const override {
        const Samples& samples = objective.samples();
        const Moments& raw = *samples.moments();
        const double level = arma::mean(raw.variances());
        if (const arma::mat* factor = raw.form().factor();
            factor != nullptr && (samples.is_wide() || 2 * factor->n_rows <= factor->n_cols)) {
            const arma::vec& values = raw.spectrum().values;
            const double share = shrinkage(samples, level, arma::dot(values, values));
            gaussian::set_learnt_eigenvalues(objective, ((1.0 - share) * values) + (share * level));
            return;
        }
        arma::mat covariance = raw.covariance();
        const double share = shrinkage(samples, level, arma::dot(covariance, covariance));
        covariance *= 1.0 - share;
        covariance.diag() += share * level;
        objective.set_moments(Moments::of_covariance(raw.mean(), std::move(covariance)));
    }

private:
    /// `level` is the mean variance, and `squared_norm` the sum of the squared covariances.
    static double shrinkage(const Samples& samples, double level, double squared_norm) {
        const double spread = squared_norm - (static_cast<double>(samples.width()) * level * level);
        const double independent = samples.effective_count();
        const double noise =
            std::isinf(independent)
                ? 0.0
                : (mean_fourth_power(samples.evened()) - squared_norm) / independent;
        return spread > 0.0 ? std::clamp(noise / spread, 0.0, 1.0) : 0.0;
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::LedoitWolf, "ledoit_wolf");
