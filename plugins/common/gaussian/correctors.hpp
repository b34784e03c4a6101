#pragma once

#include "common/gaussian/flow.hpp"

#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/corrector.hpp>

// What the correctors of the covariance's eigenvalues have in common.
namespace ebmlab::gaussian {

/// For a corrector that learns new eigenvalues from the uncorrected data.
inline void declare_learnt_eigenvalues(Traits& traits) {
    traits.changes(Part::moments).withholds<FixedSpectralFunction>();
}

/// Puts new eigenvalues on the eigenvectors of the uncorrected covariance.
inline void set_learnt_eigenvalues(Objective& objective, arma::vec values) {
    objective.set_moments(objective.samples().moments());
    objective.set_eigenvalues(std::move(values));
}

/// A spectral penalty of strength lambda, or the change of eigenvalues with the same end point.
template <class PenaltyType> class PenaltyOrShrinkage : public Corrector {
public:
    void refine(Traits& traits) const final {
        if (role_ == Role::penalty) {
            traits.changes(Part::penalties).provides<Penalty, SpectralPenalty, AffineForce>();
        } else {
            traits.reads(Part::moments).changes(Part::moments);
            traits.needs<GaussianLaw>("only for that model does the shrinkage end where the "
                                      "penalty does; write `as: penalty`");
        }
    }

    void apply(Objective& objective, Context& /*context*/) const final {
        if (role_ == Role::penalty) {
            objective.add_penalty(PenaltyType(lambda_));
        } else {
            objective.map_eigenvalues([flow = PenaltyType::flow(lambda_)](double c) {
                const Tangent j = flow.end(c);
                return Tangent{.value = 1.0 / j.value,
                               .slope = std::isinf(j.value) ? 1.0 : -j.slope / (j.value * j.value)};
            });
        }
    }

protected:
    template <class P> static void describe_strength(Spec<P>& spec) {
        spec.param("lambda", &PenaltyOrShrinkage::lambda_, "The strength of the penalty.")
            .at_least(0.0)
            .at_most(1e12);
        spec.choice("as", &PenaltyOrShrinkage::role_, {"penalty", "shrinkage"},
                    "Whether to penalise the training, or to change the covariance's eigenvalues "
                    "so that plain training ends at the same model.");
    }

private:
    enum class Role : std::uint8_t { penalty, shrinkage };

    double lambda_ = 0.1;
    Role role_ = Role::penalty;
};

} // namespace ebmlab::gaussian
