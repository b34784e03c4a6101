#include "common/theory/gcv.hpp"

#include "common/gaussian/rank.hpp"

#include <ebmlab/capabilities/gaussian.hpp>

namespace ebmlab::theory {
namespace {

const arma::vec& sample_variances(const Modes& modes, const Samples& train) {
    const Moments& moments = *train.moments();
    return modes.basis == moments.spectrum().basis
               ? moments.spectrum().values
               : modes.basis->diagonal_for(modes.values,
                                           moments.scatter_form_about(moments.mean()));
}

/// Whether K = inv(C + lambda I), the one form for which leaving a row out has a closed form.
bool is_ridge_inverse(const Modes& modes, const Samples& train) {
    const arma::vec& variances = sample_variances(modes, train);
    const arma::vec shifts = (1.0 / modes.values) - variances;
    return shifts.max() - shifts.min() <= 1e-9 * variances.max();
}

} // namespace

void GcvMetric::refine(Traits& traits) const {
    if (!surrogate) {
        traits.needs<GaussianLaw, Spectral>(
            "for a Boltzmann machine, write `surrogate: mean_field_bm`");
    }
}

Gcv GcvMetric::estimate(const Fit& fit, Context& context) const {
    const Samples& train = fit.train();
    const auto width = static_cast<double>(train.width());
    double energy = 0.0;
    double log_determinant = 0.0;
    bool exact = false;
    if (const auto* spectral = fit.state->find<Spectral>(); spectral != nullptr || surrogate) {
        const Modes modes =
            surrogate ? gaussian::surrogate_modes(fit, *surrogate, context) : spectral->modes();
        energy = arma::dot(modes.values, sample_variances(modes, train)) / width;
        log_determinant = arma::accu(arma::log(modes.values)) / width;
        exact = fit.model->domain() == Domain::real && is_ridge_inverse(modes, train);
    } else {
        const auto& law = fit.state->as<GaussianLaw>();
        energy = law.energy(*train.moments()) / width;
        log_determinant = law.log_determinant() / width;
    }
    if (!exact) {
        context.notice("Generalised cross-validation is only approximate here: it is exact, for "
                       "many variables, at the end of Gaussian training without a corrector or "
                       "with spectral_l1. Confirm a choice by it with folds.");
    }

    // An estimated mean costs the training rows one degree of freedom, and adds to a new row's.
    const double count = train.effective_count();
    const double in_sample = energy * gaussian::bessel_factor(train);
    const double room = 1.0 - (in_sample * width / count);
    const double new_row = train.sampling().center ? 1.0 + (1.0 / count) : 1.0;
    return {.test_energy =
                room > 0.0 ? new_row * in_sample / room : std::numeric_limits<double>::infinity(),
            .log_determinant = log_determinant};
}

} // namespace ebmlab::theory
