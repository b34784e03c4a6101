#include "common/gaussian/correctors.hpp"

namespace ebmlab {
namespace {

class PopulationEigenvalues final : public Corrector {
public:
    static void describe(Spec<PopulationEigenvalues>& spec) {
        spec.summary("Replaces each eigenvalue with the population's of the same rank. An oracle, "
                     "for comparison.");
        spec.needs<Population>();
        gaussian::declare_learnt_eigenvalues(spec);
    }

    void apply(Objective& objective, Context& /*context*/) const override {
        const SharedSamples& population = objective.truth().population;
        if (!population) {
            throw Skipped(fmt::format("it needs {}", Population::capability.meaning));
        }
        gaussian::set_learnt_eigenvalues(objective,
                                         arma::sort(population->moments()->spectrum().values));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::PopulationEigenvalues, "population_eigenvalues");
