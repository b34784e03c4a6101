#include "common/gaussian/paper.hpp"
#include "common/gaussian/state.hpp"

#include <ebmlab/capabilities/completion.hpp>
#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/capabilities/score.hpp>
#include <ebmlab/model.hpp>

namespace ebmlab {
namespace {

class Gebm final : public Model, public PrecisionModel {
public:
    static void describe(Spec<Gebm>& spec) {
        spec.summary(
            "The Gaussian energy-based model, whose couplings are the inverse covariance.");
        spec.cite(gaussian::overfitting_paper);
        spec.provides<PrecisionModel, GaussianLaw, Couplings, ModelMoments, Likelihood, Parameters,
                      LikelihoodGradient, ExactLaw, Completion, Score, SmoothEnergy,
                      EnergyDerivatives>();
    }

    [[nodiscard]] Domain domain() const override { return Domain::real; }
    [[nodiscard]] Usage usage() const override {
        return {.sampler = "exact", .metric = "test_log_likelihood"};
    }
    /// A covariance, its eigenvectors, the solver's workspace and a result.
    [[nodiscard]] double memory(std::size_t width) const override {
        return 5.0 * sizeof(double) * std::pow(static_cast<double>(width), 2);
    }
    /// The same of a factor.
    [[nodiscard]] double wide_memory(std::size_t rows, std::size_t width) const override {
        return 3.0 * sizeof(double) * static_cast<double>(rows) * static_cast<double>(width);
    }

    [[nodiscard]] SharedState initial(const Objective& objective, Context& context) const override {
        const std::size_t n = objective.samples().width();
        context.require_memory(memory(n), fmt::format("the matrices of {} variables", n));
        return from_precision(objective.moments().mean(), arma::eye(n, n));
    }

    [[nodiscard]] SharedState finish(const SharedState& checkpoint,
                                     const Objective& objective) const override {
        return gaussian::with_tails(checkpoint, objective.samples().sampling().tails.nu);
    }

    [[nodiscard]] SharedState load(const Archive& archive, std::size_t width) const override {
        return gaussian::load_state(archive, width);
    }

    [[nodiscard]] SharedState from_modes(const arma::vec& mean, Modes modes) const override {
        return gaussian::from_modes(mean, std::move(modes));
    }
    [[nodiscard]] SharedState from_precision(const arma::vec& mean,
                                             arma::mat precision) const override {
        return gaussian::from_precision(mean, std::move(precision));
    }
    [[nodiscard]] SharedState from_blocks(const arma::vec& mean,
                                          std::vector<DiagonalBlock> blocks) const override {
        return mean.n_elem > most_dense_variables
                   ? gaussian::from_blocks(mean, std::move(blocks))
                   : PrecisionModel::from_blocks(mean, std::move(blocks));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Gebm, "gebm");
