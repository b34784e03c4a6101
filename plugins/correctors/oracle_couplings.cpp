#include "common/gaussian/correctors.hpp"

namespace ebmlab {
namespace {

class OracleCouplings final : public Corrector {
public:
    static void describe(Spec<OracleCouplings>& spec) {
        spec.summary("Gives each sample eigenvector the true coupling along it. An oracle: no "
                     "estimator that keeps the eigenvectors has a lower coupling error.");
        spec.needs<TrueCouplings>();
        spec.needs<GaussianLaw>("only its true couplings are an inverse covariance");
        gaussian::declare_learnt_eigenvalues(spec);
    }

    void apply(Objective& objective, Context& /*context*/) const override {
        const SharedMatrix& truth = objective.truth().couplings;
        if (!truth) {
            throw Skipped(fmt::format("it needs {}", TrueCouplings::capability.meaning));
        }
        const arma::vec& along =
            objective.samples().moments()->spectrum().basis->diagonal_of(truth);
        if (along.min() <= 0.0) {
            throw Skipped("the true couplings are not positive definite");
        }
        gaussian::set_learnt_eigenvalues(objective, 1.0 / along);
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::OracleCouplings, "oracle_couplings");
