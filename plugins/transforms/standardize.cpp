#include <ebmlab/transform.hpp>

namespace ebmlab {
namespace {

class Scaling final : public Mapping {
public:
    explicit Scaling(Affine affine) : affine_(std::move(affine)) {}

    [[nodiscard]] arma::mat apply(const Samples& samples) const override {
        arma::mat rows = samples.rows();
        for (std::size_t column = 0; column < rows.n_cols; ++column) {
            rows.col(column) = (rows.col(column) - affine_.shift(column)) / affine_.scale(column);
        }
        return rows;
    }
    [[nodiscard]] arma::mat invert(const arma::mat& rows) const override {
        arma::mat original = rows;
        for (std::size_t column = 0; column < rows.n_cols; ++column) {
            original.col(column) = rows.col(column) * affine_.scale(column) + affine_.shift(column);
        }
        return original;
    }
    [[nodiscard]] Variables describe(Variables input) const override {
        input.domain = Domain::real;
        input.level_words = {};
        input.why_not_binary = "`standardize` gives each column values of its own";
        return input;
    }
    [[nodiscard]] std::optional<Affine> affine() const override { return affine_; }
    void save(Archive& archive) const override {
        archive.put_version(1);
        archive.put_vector("shift", affine_.shift);
        archive.put_vector("scale", affine_.scale);
    }

private:
    Affine affine_;
};

class Standardize final : public Transform {
public:
    static void describe(Spec<Standardize>& spec) {
        spec.summary(
            "Gives every column a mean of 0 and a variance of 1, so that no fit depends on "
            "the file's units.");
        spec.accepts(RowFeatures::weights | RowFeatures::gaps).provides<LinearMapping>();
    }

    [[nodiscard]] std::unique_ptr<Mapping> learn(const Samples& samples,
                                                 Context& /*context*/) const override {
        const arma::vec& mean = samples.moments()->mean();
        arma::vec scale(samples.width());
        for (std::size_t column = 0; column < scale.n_elem; ++column) {
            scale[column] = deviation(samples, column);
            // A constant column has no scale of its own; its value at least follows its units.
            if (scale[column] == 0.0) {
                scale[column] = mean[column] == 0.0 ? 1.0 : std::abs(mean[column]);
            }
        }
        return std::make_unique<Scaling>(Mapping::Affine{.shift = mean, .scale = std::move(scale)});
    }

    [[nodiscard]] std::unique_ptr<Mapping> load(const Archive& archive,
                                                std::size_t width) const override {
        archive.require_version(1);
        const arma::vec& scale = archive.vector("scale", width);
        if (arma::any(scale <= 0.0)) {
            throw InputError("the saved scales of `standardize` are not all positive");
        }
        return std::make_unique<Scaling>(
            Mapping::Affine{.shift = archive.vector("shift", width), .scale = scale});
    }

private:
    static double deviation(const Samples& samples, std::size_t column) {
        const Moments& moments = *samples.moments();
        if (!samples.has_rows() || samples.features() != RowFeatures::none ||
            !samples.has_own_moments()) {
            return std::sqrt(moments.variances()[column]);
        }
        // norm() is safe where the squares would overflow or vanish.
        const arma::vec centred = samples.view().column(column) - moments.mean()[column];
        return arma::norm(centred) / std::sqrt(samples.count());
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Standardize, "standardize");
