#include "common/score/tangent_flow.hpp"

#include "common/score/matching.hpp"
#include "common/score/relaxation.hpp"

#include <ebmlab/capabilities/likelihood.hpp>

namespace ebmlab::score {
namespace {

/// F F' / M, from a few rows at a time, so that its memory does not grow with M.
arma::mat feature_covariance(const EnergyDerivatives& energy, const arma::mat& rows,
                             std::size_t parameter_count, Context& context) {
    constexpr std::size_t block_columns = 512;
    const std::size_t block = std::max<std::size_t>(1, block_columns / rows.n_cols);
    arma::mat sum(parameter_count, parameter_count, arma::fill::zeros);
    for (std::size_t first = 0; first < rows.n_rows; first += block) {
        context.check_cancelled();
        const std::size_t last = std::min<std::size_t>(first + block, rows.n_rows) - 1;
        const arma::mat features = energy.tangent_features(rows.rows(first, last));
        sum += features * features.t();
    }
    return sum / static_cast<double>(rows.n_rows);
}

/// The matrix of the plan. In sample space it also hands back the features.
arma::mat tangent_matrix(const State& state, const arma::mat& rows, arma::mat& features,
                         Context& context) {
    const TangentPlan plan(state, rows);
    context.require_memory(plan.bytes(), "the tangent kernel");
    const auto& energy = state.as<EnergyDerivatives>();
    if (!plan.in_samples) {
        return feature_covariance(energy, rows, plan.parameter_count, context);
    }
    features = energy.tangent_features(rows);
    const arma::mat kernel = features.t() * features;
    return kernel / static_cast<double>(rows.n_rows);
}

void require_decomposed(bool success) {
    if (!success) {
        throw std::runtime_error("the tangent kernel is not finite. Add `prepare: [standardize]`");
    }
}

} // namespace

TangentPlan::TangentPlan(const State& state, const arma::mat& rows)
    : parameter_count(state.as<Parameters>().parameters().n_elem), sample_count(rows.n_elem),
      in_samples(sample_count < parameter_count) {}

double TangentPlan::bytes() const {
    // The matrix, its eigenvectors, and twice as much as LAPACK's workspace.
    const auto side = static_cast<double>(size());
    const double features = in_samples ? side * static_cast<double>(parameter_count) : 0.0;
    return sizeof(double) * ((4.0 * side * side) + features);
}

std::string TangentPlan::refusal(std::size_t max_size) const {
    if (size() <= max_size) {
        return {};
    }
    const double slowdown =
        std::pow(static_cast<double>(size()) / static_cast<double>(max_size), 3);
    return fmt::format(
        "the tangent kernel would be {0} x {0} ({1} parameters, {2} values in the rows), above "
        "max_size = {3}. It would take about {4:.0f} MB, and {5:.1f} times as long as at the "
        "limit. Use fewer rows or a narrower model, or raise max_size",
        size(), parameter_count, sample_count, max_size, std::ceil(bytes() / 1e6), slowdown);
}

arma::vec tangent_spectrum(const State& state, const arma::mat& rows, Context& context) {
    arma::mat features;
    arma::vec values;
    require_decomposed(arma::eig_sym(values, tangent_matrix(state, rows, features, context)));
    return arma::clamp(arma::reverse(values), 0.0, arma::datum::inf);
}

TangentFlow::TangentFlow(const State& state, const arma::mat& rows, Context& context)
    : gradient_(mean_loss(state.as<EnergyDerivatives>(), rows, context).gradient) {
    require_decomposed(
        arma::eig_sym(values_, vectors_, tangent_matrix(state, rows, features_, context)));
    values_.clamp(0.0, arma::datum::inf);
    const arma::vec drive =
        features_.empty() ? gradient_
                          : arma::vec(features_.t() * gradient_ / static_cast<double>(rows.n_rows));
    drive_ = vectors_.t() * drive;
}

arma::vec TangentFlow::shift(double time, double ridge) const {
    const bool in_samples = !features_.empty();
    arma::vec weights = values_;
    weights.transform([&](double x) {
        return in_samples ? relaxation_deficit(x, ridge, time) : -relaxation(x + ridge, time);
    });
    arma::vec combined = vectors_ * (weights % drive_);
    if (!in_samples) {
        return combined;
    }
    // The part of b outside the span of the features meets no restoring force but the ridge.
    return (features_ * combined) - (relaxation(ridge, time) * gradient_);
}

} // namespace ebmlab::score
