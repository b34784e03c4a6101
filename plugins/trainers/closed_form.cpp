#include "common/gaussian/flow.hpp"
#include "common/gaussian/rank.hpp"

#include <ebmlab/trainer.hpp>

namespace ebmlab {
namespace {

/// None when the matrix is singular to working precision.
std::optional<arma::mat> cholesky_inverse(const arma::mat& covariance) {
    arma::mat inverse;
    if (!arma::inv_sympd(inverse, covariance)) {
        return std::nullopt;
    }
    // Each product is 1 / (1 - R^2) for one variable regressed on the others, whatever their units.
    const double inflation = arma::max(inverse.diag() % covariance.diag());
    const double rounding =
        static_cast<double>(covariance.n_rows) * std::numeric_limits<double>::epsilon();
    return inflation * rounding < 1e-2 ? std::optional(std::move(inverse)) : std::nullopt;
}

class ClosedForm final : public Trainer {
public:
    static void describe(Spec<ClosedForm>& spec) {
        spec.summary("Goes straight to the end of training: the inverse of the corrected "
                     "covariance, or the optimum under spectral penalties.");
        spec.needs<PrecisionModel>();
        spec.provides<Spectral, FixedSpectralFunction>().starts_again();
        spec.reads(Part::moments).reads_penalties<SpectralPenalty>();
    }

    [[nodiscard]] std::unique_ptr<Run> start(const Problem& problem,
                                             Context& /*context*/) const override {
        return finished_run(solve(problem.model.as<PrecisionModel>(), problem.objective),
                            {.converged = true, .reason = "solved in closed form"});
    }

private:
    static SharedState solve(const PrecisionModel& model, const Objective& objective) {
        const Moments& moments = objective.moments();
        // The raw spectrum is shared by all estimators; a corrected matrix is cheaper to invert.
        if (!objective.has_raw_moments() && !moments.is_spectral() &&
            objective.penalties().empty()) {
            if (std::optional<arma::mat> precision = cholesky_inverse(moments.covariance())) {
                return model.from_precision(moments.mean(), std::move(*precision));
            }
            gaussian::skip_as_singular(objective.samples(), moments.spectrum().rank());
        }
        Modes modes = gaussian::Flow(objective, model.convention())
                          .modes(objective, {1.0}, std::numeric_limits<double>::infinity());
        if (!modes.values.is_finite()) {
            gaussian::skip_as_singular(objective.samples(), moments.spectrum().rank());
        }
        return model.from_modes(moments.mean(), std::move(modes));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::ClosedForm, "closed_form");
