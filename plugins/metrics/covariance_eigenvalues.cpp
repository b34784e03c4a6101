#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/metric.hpp>

namespace ebmlab {
namespace {

class CovarianceEigenvalues final : public Metric {
public:
    static void describe(Spec<CovarianceEigenvalues>& spec) {
        spec.summary("The eigenvalues of a covariance in the model's units, smallest first.");
        spec.choice("of", &CovarianceEigenvalues::of_, {"model", "data", "corrected", "population"},
                    "Whose covariance: the model's, the training rows' before or after the "
                    "correctors, or the population's.");
    }

    void refine(Traits& traits) const override {
        if (of_ == Of::model) {
            traits.needs<ModelMoments>("set `of: data` or `of: corrected` for any model");
        } else if (of_ == Of::population) {
            traits.needs<Population>();
        }
    }

    [[nodiscard]] Measurement measure(const Fit& fit, Context& /*context*/) const override {
        return Measurement::vector(arma::sort(eigenvalues(fit)));
    }

private:
    enum class Of : std::uint8_t { model, data, corrected, population };

    [[nodiscard]] arma::vec eigenvalues(const Fit& fit) const {
        switch (of_) {
        case Of::model:
            return fit.state->as<ModelMoments>().moments()->form().eigenvalues();
        case Of::data:
            return fit.train().moments()->spectrum().values;
        case Of::corrected:
            return fit.objective->moments().spectrum().values;
        case Of::population:
            break;
        }
        if (!fit.truth || !fit.truth->population) {
            throw Skipped("the population is not known after these transforms");
        }
        return fit.truth->population->moments()->spectrum().values;
    }

    Of of_ = Of::model;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::CovarianceEigenvalues, "covariance_eigenvalues");
