#include "common/gaussian/robust_rows.hpp"

#include <ebmlab/transform.hpp>

namespace ebmlab {
namespace {

/// Changes no value.
class StudentWeights final : public Mapping {
public:
    StudentWeights(arma::vec floors, double nu) : floors_(std::move(floors)), nu_(nu) {}

    [[nodiscard]] arma::mat apply(const Samples& samples) const override { return samples.rows(); }
    [[nodiscard]] arma::mat invert(const arma::mat& rows) const override { return rows; }
    [[nodiscard]] std::optional<Affine> affine() const override {
        return Affine{.shift = arma::zeros(floors_.n_elem), .scale = arma::ones(floors_.n_elem)};
    }
    /// Otherwise a fold that holds out the one wild row would score it by the normal law, and that
    /// score alone would choose among the estimators.
    [[nodiscard]] bool is_learnt_once() const override { return true; }
    [[nodiscard]] SharedSamples condition(const Samples& train, Context& context) const override {
        return gaussian::robust_rows(train, nu_, floors_, context).samples;
    }
    void save(Archive& archive) const override { archive.put_version(1); }

private:
    arma::vec floors_;
    double nu_;
};

class StudentT final : public Transform {
public:
    static void describe(Spec<StudentT>& spec) {
        spec.summary("Weighs the training rows as a Student-t law would, so that no few rows or "
                     "cells decide a fit, and fills their gaps. Gaussian rows stay as they are.");
        spec.cite("Lange, Little and Taylor (1989), Robust statistical modeling using the t "
                  "distribution, Journal of the American Statistical Association 84");
        spec.accepts(RowFeatures::weights | RowFeatures::gaps).provides<LinearMapping>();
        spec.param(
                "nu", &StudentT::nu_,
                "The degrees of freedom; lower means heavier tails, and .inf none. Unless given, "
                "the data choose it.")
            .above(2.0)
            .at_most(arma::datum::inf);
    }

    [[nodiscard]] std::unique_ptr<Mapping> learn(const Samples& samples,
                                                 Context& context) const override {
        arma::vec floors = gaussian::variance_floors(samples);
        // A row of two-valued data cannot be far out.
        const bool is_binary = samples.variables().domain == Domain::binary;
        const double nu = nu_ || is_binary ? nu_.value_or(arma::datum::inf)
                                           : gaussian::robust_rows(samples, {}, floors, context).nu;
        if (!nu_ && std::isfinite(nu)) {
            context.notice(fmt::format("Some rows lie further out than Gaussian rows would. They "
                                       "count less, as under a Student-t law with ν = {:g}, by "
                                       "which the model also samples and scores.",
                                       nu));
        }
        return std::make_unique<StudentWeights>(std::move(floors), nu);
    }

    /// The saved model has the law.
    [[nodiscard]] std::unique_ptr<Mapping> load(const Archive& archive,
                                                std::size_t width) const override {
        archive.require_version(1);
        return std::make_unique<StudentWeights>(arma::vec(width), arma::datum::inf);
    }

private:
    std::optional<double> nu_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::StudentT, "student_t");
