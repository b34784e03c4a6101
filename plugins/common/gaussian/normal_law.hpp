#pragma once

#include "common/gaussian/gaps.hpp"

#include <ebmlab/capabilities/completion.hpp>
#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/capabilities/score.hpp>

namespace ebmlab::gaussian {

/// What does not depend on how the precision is stored. The mean is the data's, and not trained.
class GaussianState : public State,
                      public GaussianLaw,
                      public Couplings,
                      public CouplingForm,
                      public ModelMoments,
                      public Likelihood,
                      public Parameters,
                      public LikelihoodGradient,
                      public ExactLaw,
                      public Completion,
                      public EnergyDerivatives {
public:
    GaussianState(arma::vec mean, double nu) : mean_(std::move(mean)), nu_(nu) {}

    [[nodiscard]] virtual SharedState with_tails(double nu) const = 0;

    void save(Archive& archive) const final;
    [[nodiscard]] const arma::vec& mean() const final { return mean_; }
    [[nodiscard]] const arma::mat& couplings() const final { return *coupling_form().dense(); }
    [[nodiscard]] Estimate log_likelihood(const Samples& samples, Context& context) const final;

    [[nodiscard]] Layout layout() const final {
        return {.rows = width(), .columns = width(), .symmetric = true};
    }
    [[nodiscard]] arma::vec parameters() const final;
    [[nodiscard]] SharedState with_parameters(const arma::vec& values) const final;

    [[nodiscard]] arma::vec statistics(const arma::mat& rows, Context& context) const final;
    [[nodiscard]] arma::vec data_statistics(const Objective& objective,
                                            Context& context) const final;
    [[nodiscard]] bool has_fixed_statistics() const final { return true; }

    [[nodiscard]] arma::vec exact_statistics(Context& context) const final;
    [[nodiscard]] arma::mat exact_draw(std::size_t count, Random& random,
                                       Context& context) const final;

    void draw_gaps(arma::mat& rows, const arma::uchar_mat& observed, Random random) const final;
    /// The rows keep their weights and tails. The moments are the exact expectations, but in a wide
    /// table the gaps add only to the variances.
    [[nodiscard]] SharedSamples completed(const Samples& samples, Random random) const final;
    [[nodiscard]] arma::mat expected(const Samples& samples, Random random) const final;

    [[nodiscard]] EnergyTerms terms(const arma::mat& rows) const final;
    [[nodiscard]] arma::vec pullback(const arma::mat& rows, const EnergyTerms& weights) const final;
    [[nodiscard]] arma::mat tangent_features(const arma::mat& rows) const final;
    [[nodiscard]] SharedState linearised(const arma::vec& shift) const final;

protected:
    [[nodiscard]] std::size_t width() const { return mean_.n_elem; }
    /// infer_gaps() with this precision, and without `uncertainty`.
    [[nodiscard]] virtual Inferred infer(arma::mat offsets, const arma::uchar_mat& observed,
                                         Random* random) const;

private:
    /// Gives rows of independent standard normals the model's covariance.
    [[nodiscard]] virtual arma::mat colour(arma::mat noise) const = 0;
    /// Saves the precision in fewer than N x N numbers, or returns false.
    virtual bool save_compactly(Archive& /*archive*/) const { return false; }

    [[nodiscard]] bool has_tails() const { return std::isfinite(nu_); }
    [[nodiscard]] arma::mat centred(arma::mat rows) const;
    [[nodiscard]] arma::mat uncentred(arma::mat offsets) const;
    [[nodiscard]] arma::mat centred_rows(const Samples& samples) const;
    [[nodiscard]] double mean_log_density(const Samples& samples) const;

    arma::vec mean_;
    double nu_;
};

} // namespace ebmlab::gaussian
