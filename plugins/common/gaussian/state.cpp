#include "common/gaussian/state.hpp"

#include "common/score/quadratic.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/capabilities/score.hpp>

#include <cblas.h>
#include <numbers>

namespace ebmlab::gaussian {
namespace {

/// What does not depend on how the precision is stored. The mean is the data's, and not trained.
class GaussianState : public State,
                      public GaussianLaw,
                      public Couplings,
                      public ModelMoments,
                      public Likelihood,
                      public Parameters,
                      public LikelihoodGradient,
                      public ExactLaw,
                      public EnergyDerivatives {
public:
    explicit GaussianState(arma::vec mean) : mean_(std::move(mean)) {}

    void save(Archive& archive) const final {
        archive.put_version(1);
        archive.put_vector("mean", mean_);
        archive.put_matrix("couplings", couplings());
    }

    [[nodiscard]] const arma::vec& mean() const final { return mean_; }

    [[nodiscard]] Estimate log_likelihood(const Samples& samples,
                                          Context& /*context*/) const final {
        const double constant = static_cast<double>(width()) * std::log(2.0 * std::numbers::pi);
        return {.value = 0.5 * (log_determinant() - energy(*samples.moments()) - constant)};
    }

    [[nodiscard]] Layout layout() const final {
        return {.rows = width(), .columns = width(), .symmetric = true};
    }
    [[nodiscard]] arma::vec parameters() const final { return arma::vectorise(couplings()); }
    [[nodiscard]] SharedState with_parameters(const arma::vec& values) const final {
        if (values.n_elem != width() * width()) {
            throw std::invalid_argument("a Gaussian model has N x N parameters");
        }
        return from_precision(mean_, arma::mat(values.memptr(), width(), width()));
    }

    [[nodiscard]] arma::vec statistics(const arma::mat& rows, Context& /*context*/) const final {
        const arma::mat offsets = centred(rows);
        const arma::mat scatter = offsets.t() * offsets;
        return arma::vectorise(scatter) / -static_cast<double>(rows.n_rows);
    }
    [[nodiscard]] arma::vec data_statistics(const Objective& objective,
                                            Context& /*context*/) const final {
        return -arma::vectorise(*objective.moments().scatter_about(mean_));
    }
    [[nodiscard]] bool has_fixed_statistics() const final { return true; }

    [[nodiscard]] arma::vec exact_statistics(Context& /*context*/) const final {
        return -arma::vectorise(moments()->covariance());
    }
    [[nodiscard]] arma::mat exact_draw(std::size_t count, Random& random,
                                       Context& /*context*/) const final {
        arma::mat rows = colour(random.normals(count, width()));
        rows.each_row() += mean_.t();
        return rows;
    }

    [[nodiscard]] EnergyTerms terms(const arma::mat& rows) const final {
        return score::quadratic_terms(couplings(), centred(rows));
    }
    [[nodiscard]] arma::vec pullback(const arma::mat& rows,
                                     const EnergyTerms& weights) const final {
        return score::quadratic_pullback(centred(rows), weights);
    }
    [[nodiscard]] arma::mat tangent_features(const arma::mat& rows) const final {
        return score::quadratic_features(centred(rows));
    }
    [[nodiscard]] SharedState linearised(const arma::vec& shift) const final {
        return with_parameters(parameters() + shift);
    }

private:
    /// Gives rows of independent standard normals the model's covariance.
    [[nodiscard]] virtual arma::mat colour(arma::mat noise) const = 0;

    [[nodiscard]] std::size_t width() const { return mean_.n_elem; }
    [[nodiscard]] arma::mat centred(arma::mat rows) const {
        rows.each_row() -= mean_.t();
        return rows;
    }

    arma::vec mean_;
};

class ModeState final : public GaussianState, public Spectral {
public:
    ModeState(arma::vec mean, Modes modes)
        : GaussianState(std::move(mean)), modes_(std::move(modes)) {
        if (!modes_.values.is_finite() || modes_.values.min() <= 0.0) {
            throw std::domain_error("the precision has an eigenvalue that is not positive");
        }
    }

    [[nodiscard]] const Modes& modes() const override { return modes_; }
    [[nodiscard]] const arma::mat& couplings() const override {
        return precision_.get([this] { return modes_.basis->compose(modes_.values); });
    }
    [[nodiscard]] std::shared_ptr<const Moments> moments() const override {
        return moments_.get([this] {
            return Moments::of_spectrum(mean(),
                                        {.values = 1.0 / modes_.values, .basis = modes_.basis});
        });
    }
    [[nodiscard]] double log_determinant() const override {
        return arma::accu(arma::log(modes_.values));
    }
    [[nodiscard]] double energy(const Moments& rows) const override {
        return arma::dot(modes_.values, modes_.basis->diagonal_of(rows.scatter_about(mean())));
    }
    [[nodiscard]] arma::vec precision_times(const arma::vec& vector) const override {
        const arma::mat& basis = modes_.basis->vectors();
        arma::vec amplitudes = basis.t() * vector;
        amplitudes %= modes_.values;
        return basis * amplitudes;
    }

private:
    [[nodiscard]] arma::mat colour(arma::mat noise) const override {
        const arma::vec roots = arma::sqrt(modes_.values);
        noise.each_row() /= roots.t();
        return noise * modes_.basis->vectors().t();
    }

    Modes modes_;
    Lazy<arma::mat> precision_;
    Lazy<std::shared_ptr<const Moments>> moments_;
};

class DenseState final : public GaussianState {
public:
    DenseState(arma::vec mean, arma::mat precision)
        : GaussianState(std::move(mean)), precision_(std::move(precision)) {
        precision_ = arma::symmatu(precision_);
        if (!precision_.is_finite() || !arma::chol(factor_, precision_, "lower")) {
            throw std::domain_error("the precision is not positive definite");
        }
    }

    [[nodiscard]] const arma::mat& couplings() const override { return precision_; }
    [[nodiscard]] std::shared_ptr<const Moments> moments() const override {
        return moments_.get([this] {
            const arma::mat root = colour(arma::eye(arma::size(factor_)));
            return Moments::of_covariance(mean(), root.t() * root);
        });
    }
    [[nodiscard]] double log_determinant() const override {
        return 2.0 * arma::accu(arma::log(factor_.diag()));
    }
    [[nodiscard]] double energy(const Moments& rows) const override {
        return arma::dot(precision_, *rows.scatter_about(mean()));
    }
    [[nodiscard]] arma::vec precision_times(const arma::vec& vector) const override {
        return precision_ * vector;
    }

private:
    [[nodiscard]] arma::mat colour(arma::mat noise) const override {
        const auto count = static_cast<blasint>(noise.n_rows);
        const auto n = static_cast<blasint>(noise.n_cols);
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, count, n,
                    1.0, factor_.memptr(), n, noise.memptr(), std::max<blasint>(count, 1));
        return noise;
    }

    arma::mat precision_;
    /// Lower triangular, with precision = factor factor'.
    arma::mat factor_;
    Lazy<std::shared_ptr<const Moments>> moments_;
};

} // namespace

SharedState from_modes(arma::vec mean, Modes modes) {
    return std::make_shared<const ModeState>(std::move(mean), std::move(modes));
}

SharedState from_precision(arma::vec mean, arma::mat precision) {
    return std::make_shared<const DenseState>(std::move(mean), std::move(precision));
}

} // namespace ebmlab::gaussian
