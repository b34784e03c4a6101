#include "common/gaussian/state.hpp"

#include "common/gaussian/normal_law.hpp"
#include "common/gaussian/saved_precision.hpp"

#include <cblas.h>

namespace ebmlab::gaussian {
namespace {

/// Lower triangular, with precision = factor factor'.
arma::mat cholesky_factor(const arma::mat& precision) {
    arma::mat factor;
    if (!precision.is_finite() || !arma::chol(factor, precision, "lower")) {
        throw std::domain_error("the precision is not positive definite");
    }
    return factor;
}

double log_determinant_by(const arma::mat& factor) {
    return 2.0 * arma::accu(arma::log(factor.diag()));
}

arma::mat over_factor(arma::mat rows, const arma::mat& factor) {
    const auto count = static_cast<blasint>(rows.n_rows);
    const auto n = static_cast<blasint>(rows.n_cols);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, count, n, 1.0,
                factor.memptr(), n, rows.memptr(), std::max<blasint>(count, 1));
    return rows;
}

class ModeState final : public GaussianState, public Spectral {
public:
    ModeState(arma::vec mean, Modes modes, double nu = arma::datum::inf)
        : GaussianState(std::move(mean), nu), modes_(std::move(modes)) {
        if (!modes_.values.is_finite() || modes_.values.min() <= 0.0) {
            throw std::domain_error("the precision has an eigenvalue that is not positive");
        }
    }

    [[nodiscard]] SharedState with_tails(double nu) const override {
        return std::make_shared<const ModeState>(mean(), modes_, nu);
    }
    [[nodiscard]] const Modes& modes() const override { return modes_; }
    [[nodiscard]] const Symmetric& coupling_form() const override {
        return *precision_.get(
            [this] { return Symmetric::of_spectrum(with_values(modes_.values)); });
    }
    [[nodiscard]] std::shared_ptr<const Moments> moments() const override {
        return moments_.get(
            [this] { return Moments::of_spectrum(mean(), with_values(1.0 / modes_.values)); });
    }
    [[nodiscard]] double log_determinant() const override {
        return arma::accu(arma::log(modes_.values));
    }
    [[nodiscard]] double energy(const Moments& rows) const override {
        return arma::dot(modes_.values, modes_.basis->diagonal_for(
                                            modes_.values, rows.scatter_form_about(mean())));
    }
    [[nodiscard]] arma::vec precision_times(const arma::vec& vector) const override {
        if (is_thin()) {
            return coupling_form().times(vector.t()).t();
        }
        const arma::mat& basis = modes_.basis->vectors();
        arma::vec amplitudes = basis.t() * vector;
        amplitudes %= modes_.values;
        return basis * amplitudes;
    }

private:
    [[nodiscard]] bool is_thin() const { return modes_.basis->is_thin_for(modes_.values); }
    [[nodiscard]] Spectrum with_values(arma::vec values) const {
        return {.values = std::move(values), .basis = modes_.basis};
    }

    [[nodiscard]] arma::mat colour(arma::mat noise) const override {
        const arma::vec roots = arma::sqrt(modes_.values);
        if (is_thin()) {
            return Symmetric::of_spectrum(with_values(1.0 / roots))->times(noise);
        }
        noise.each_row() /= roots.t();
        return noise * modes_.basis->vectors().t();
    }
    [[nodiscard]] Inferred infer(arma::mat offsets, const arma::uchar_mat& observed,
                                 Random* random) const override {
        return is_thin()
                   ? infer_gaps(std::move(offsets), observed, with_values(modes_.values), random)
                   : GaussianState::infer(std::move(offsets), observed, random);
    }
    bool save_compactly(Archive& archive) const override {
        if (is_thin()) {
            save_thin(modes_, archive);
        }
        return is_thin();
    }

    Modes modes_;
    Lazy<SharedSymmetric> precision_;
    Lazy<std::shared_ptr<const Moments>> moments_;
};

class DenseState final : public GaussianState {
public:
    DenseState(arma::vec mean, SharedSymmetric precision, SharedMatrix factor, double nu)
        : GaussianState(std::move(mean), nu), precision_(std::move(precision)),
          factor_(std::move(factor)) {}

    [[nodiscard]] SharedState with_tails(double nu) const override {
        return std::make_shared<const DenseState>(mean(), precision_, factor_, nu);
    }
    [[nodiscard]] const Symmetric& coupling_form() const override { return *precision_; }
    [[nodiscard]] std::shared_ptr<const Moments> moments() const override {
        return moments_.get([this] {
            const arma::mat root = colour(arma::eye(width(), width()));
            return Moments::of_covariance(mean(), root.t() * root);
        });
    }
    [[nodiscard]] double log_determinant() const override { return log_determinant_by(*factor_); }
    [[nodiscard]] double energy(const Moments& rows) const override {
        return arma::dot(couplings(), *rows.scatter_about(mean()));
    }
    [[nodiscard]] arma::vec precision_times(const arma::vec& vector) const override {
        return couplings() * vector;
    }

private:
    [[nodiscard]] arma::mat colour(arma::mat noise) const override {
        return over_factor(std::move(noise), *factor_);
    }

    SharedSymmetric precision_;
    SharedMatrix factor_;
    Lazy<std::shared_ptr<const Moments>> moments_;
};

class BlockState final : public GaussianState {
public:
    using SharedBlocks = std::shared_ptr<const BlockDiagonal>;

    BlockState(arma::vec mean, SharedBlocks precision, double log_determinant, double nu)
        : GaussianState(std::move(mean), nu), precision_(std::move(precision)),
          log_determinant_(log_determinant) {}

    [[nodiscard]] SharedState with_tails(double nu) const override {
        return std::make_shared<const BlockState>(mean(), precision_, log_determinant_, nu);
    }
    [[nodiscard]] const Symmetric& coupling_form() const override { return *precision_; }
    [[nodiscard]] std::shared_ptr<const Moments> moments() const override {
        return moments_.get([this] {
            return Moments::of_form(mean(), precision_->with_each([](const arma::mat& entries) {
                return arma::mat(arma::inv_sympd(entries));
            }));
        });
    }
    [[nodiscard]] double log_determinant() const override { return log_determinant_; }
    [[nodiscard]] double energy(const Moments& rows) const override {
        const Symmetric& scatter = *rows.scatter_form_about(mean());
        if (const arma::mat* factor = scatter.factor()) {
            return arma::dot(precision_->times(*factor), *factor);
        }
        double sum = 0.0;
        for (const auto& [variables, entries] : precision_->blocks()) {
            sum += arma::dot(entries, scatter.block(variables, variables));
        }
        return sum;
    }
    [[nodiscard]] arma::vec precision_times(const arma::vec& vector) const override {
        return precision_->times(vector.t()).t();
    }

private:
    [[nodiscard]] arma::mat colour(arma::mat noise) const override {
        const SharedBlocks& factors =
            factors_.get([this] { return precision_->with_each(cholesky_factor); });
        for (const auto& [variables, factor] : factors->blocks()) {
            noise.cols(variables) = over_factor(noise.cols(variables), factor);
        }
        return noise;
    }
    [[nodiscard]] Inferred infer(arma::mat offsets, const arma::uchar_mat& observed,
                                 Random* random) const override {
        return infer_gaps(std::move(offsets), observed, *precision_, random);
    }
    bool save_compactly(Archive& archive) const override {
        save_sparse(*precision_, archive);
        return true;
    }

    SharedBlocks precision_;
    double log_determinant_;
    Lazy<SharedBlocks> factors_;
    Lazy<std::shared_ptr<const Moments>> moments_;
};

} // namespace

SharedState with_tails(const SharedState& state, double nu) {
    const auto* normal = dynamic_cast<const GaussianState*>(state.get());
    return normal == nullptr || std::isinf(nu) ? state : normal->with_tails(nu);
}

SharedState from_modes(arma::vec mean, Modes modes) {
    return std::make_shared<const ModeState>(std::move(mean), std::move(modes));
}

SharedState from_precision(arma::vec mean, arma::mat precision) {
    precision = arma::symmatu(precision);
    SharedMatrix factor = share(cholesky_factor(precision));
    return std::make_shared<const DenseState>(std::move(mean),
                                              Symmetric::of_matrix(share(std::move(precision))),
                                              std::move(factor), arma::datum::inf);
}

SharedState from_blocks(arma::vec mean, std::vector<DiagonalBlock> blocks) {
    double log_determinant = 0.0;
    for (DiagonalBlock& block : blocks) {
        block.entries = arma::symmatu(block.entries);
        log_determinant += log_determinant_by(cholesky_factor(block.entries));
    }
    auto precision = std::make_shared<const BlockDiagonal>(mean.n_elem, std::move(blocks));
    return std::make_shared<const BlockState>(std::move(mean), std::move(precision),
                                              log_determinant, arma::datum::inf);
}

SharedState load_state(const Archive& archive, std::size_t width) {
    archive.require_version(3);
    const double nu = archive.has("nu") ? archive.number("nu") : arma::datum::inf;
    const arma::vec& mean = archive.vector("mean", width);
    try {
        if (!(nu > 2.0)) {
            throw std::domain_error("its `nu` is not above 2");
        }
        if (auto modes = load_thin(archive, width)) {
            return with_tails(from_modes(mean, std::move(*modes)), nu);
        }
        if (auto blocks = load_sparse(archive, width)) {
            return with_tails(from_blocks(mean, std::move(*blocks)), nu);
        }
        return with_tails(from_precision(mean, archive.matrix("couplings", width, width)), nu);
    } catch (const std::domain_error& error) {
        throw InputError(fmt::format("the saved model is damaged: {}", error.what()));
    }
}

} // namespace ebmlab::gaussian
