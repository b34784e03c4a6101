#include "common/gaussian/normal_law.hpp"

#include "common/gaussian/state.hpp"
#include "common/gaussian/student.hpp"
#include "common/score/quadratic.hpp"

#include <numbers>

namespace ebmlab::gaussian {

void GaussianState::save(Archive& archive) const {
    archive.put_vector("mean", mean_);
    if (has_tails()) {
        archive.put_number("nu", nu_);
    }
    if (width() > most_dense_variables && save_compactly(archive)) {
        archive.put_version(3);
        return;
    }
    // Whatever reads only version 1 would take it for a normal law.
    archive.put_version(has_tails() ? 2 : 1);
    archive.put_matrix("couplings", couplings());
}

Estimate GaussianState::log_likelihood(const Samples& samples, Context& /*context*/) const {
    if (has_tails() || includes(samples.features(), RowFeatures::gaps)) {
        return {.value = mean_log_density(samples)};
    }
    const double constant = static_cast<double>(width()) * std::log(2.0 * std::numbers::pi);
    return {.value = 0.5 * (log_determinant() - energy(*samples.moments()) - constant)};
}

arma::vec GaussianState::parameters() const {
    return arma::vectorise(couplings());
}

SharedState GaussianState::with_parameters(const arma::vec& values) const {
    if (values.n_elem != width() * width()) {
        throw std::invalid_argument("a Gaussian model has N x N parameters");
    }
    return from_precision(mean_, arma::mat(values.memptr(), width(), width()));
}

arma::vec GaussianState::statistics(const arma::mat& rows, Context& /*context*/) const {
    const arma::mat offsets = centred(rows);
    const arma::mat scatter = offsets.t() * offsets;
    return arma::vectorise(scatter) / -static_cast<double>(rows.n_rows);
}

arma::vec GaussianState::data_statistics(const Objective& objective, Context& /*context*/) const {
    return -arma::vectorise(*objective.moments().scatter_about(mean_));
}

arma::vec GaussianState::exact_statistics(Context& /*context*/) const {
    return -arma::vectorise(moments()->covariance());
}

arma::mat GaussianState::exact_draw(std::size_t count, Random& random, Context& /*context*/) const {
    arma::mat rows = colour(random.normals(count, width()));
    for (std::size_t row = 0; has_tails() && row < count; ++row) {
        rows.row(row) *= draw_stretch(nu_, random);
    }
    return uncentred(std::move(rows));
}

void GaussianState::draw_gaps(arma::mat& rows, const arma::uchar_mat& observed,
                              Random random) const {
    const Inferred inferred = infer(centred(rows), observed, &random);
    rows = uncentred(inferred.offsets + inferred.noise);
}

SharedSamples GaussianState::completed(const Samples& samples, Random random) const {
    Sampling sampling = samples.sampling();
    const arma::vec ones(samples.row_count(), arma::fill::ones);
    const arma::vec tails = sampling.tails.weights.empty() ? ones : sampling.tails.weights;
    const arma::vec weights = sampling.weights.empty() ? ones : sampling.weights;
    const arma::vec shares = weights / tails;
    const arma::uchar_mat observed = std::exchange(sampling.observed, {});
    Inferred inferred = samples.is_wide() ? infer(centred_rows(samples), observed, &random)
                                          : infer_gaps(centred_rows(samples), observed, couplings(),
                                                       shares, &random);
    arma::mat rows = uncentred(std::move(inferred.offsets));
    const std::shared_ptr<const Moments> of_means =
        Samples(samples.variables(), rows, sampling).moments();
    SharedSymmetric covariance;
    if (samples.is_wide()) {
        arma::mat factor = *of_means->form().factor();
        add_variances(factor, drawn_uncertainty(inferred, shares) / arma::accu(shares));
        covariance = Symmetric::of_factor(std::move(factor));
    } else {
        covariance = Symmetric::of_matrix(
            share(of_means->covariance() + (inferred.uncertainty / arma::accu(shares))));
    }
    inferred.noise.each_col() /= arma::sqrt(tails);
    rows += inferred.noise;
    return std::make_shared<const Samples>(samples.variables(), std::move(rows),
                                           Moments::of_form(of_means->mean(), covariance),
                                           std::move(sampling), samples.units());
}

arma::mat GaussianState::expected(const Samples& samples, Random /*random*/) const {
    return uncentred(infer(centred_rows(samples), samples.sampling().observed, nullptr).offsets);
}

EnergyTerms GaussianState::terms(const arma::mat& rows) const {
    EnergyTerms terms = score::quadratic_terms(couplings(), centred(rows));
    const auto n = static_cast<double>(width());
    for (std::size_t row = 0; has_tails() && row < rows.n_rows; ++row) {
        const double distance = 2.0 * terms.energy[row];
        const double weight = student_weight(nu_, n, distance);
        const double steepness = arma::dot(terms.score.row(row), terms.score.row(row));
        terms.energy[row] = -student_log_density(nu_, n, distance);
        terms.laplacian[row] =
            weight * (terms.laplacian[row] - (2.0 * weight * steepness / (nu_ + n)));
        terms.score.row(row) *= weight;
    }
    return terms;
}

arma::vec GaussianState::pullback(const arma::mat& rows, const EnergyTerms& weights) const {
    return score::quadratic_pullback(centred(rows), weights);
}

arma::mat GaussianState::tangent_features(const arma::mat& rows) const {
    return score::quadratic_features(centred(rows));
}

SharedState GaussianState::linearised(const arma::vec& shift) const {
    return with_parameters(parameters() + shift);
}

Inferred GaussianState::infer(arma::mat offsets, const arma::uchar_mat& observed,
                              Random* random) const {
    return infer_gaps(std::move(offsets), observed, couplings(), {}, random);
}

arma::mat GaussianState::centred(arma::mat rows) const {
    return offsets_from(mean_, std::move(rows));
}

arma::mat GaussianState::uncentred(arma::mat offsets) const {
    offsets.each_row() += mean_.t();
    return offsets;
}

arma::mat GaussianState::centred_rows(const Samples& samples) const {
    return centred(samples.view(samples.features()).block(0, samples.row_count()));
}

/// Row by row, as neither tails nor gaps can be scored from moments.
double GaussianState::mean_log_density(const Samples& samples) const {
    const Sampling& sampling = samples.sampling();
    const double log_det = log_determinant();
    double sum = 0.0;
    samples.view(samples.features()).for_each_block([&](std::size_t first, arma::mat& rows) {
        const arma::uchar_mat observed =
            sampling.observed.empty()
                ? arma::uchar_mat()
                : arma::uchar_mat(sampling.observed.rows(first, first + rows.n_rows - 1));
        const Inferred inferred = infer(centred(std::move(rows)), observed, nullptr);
        for (std::size_t row = 0; row < inferred.counts.n_elem; ++row) {
            sum += (sampling.weights.empty() ? 1.0 : sampling.weights[first + row]) *
                   ((0.5 * (log_det - inferred.log_determinants[row])) +
                    student_log_density(nu_, inferred.counts[row], inferred.distances[row]));
        }
    });
    return sum / samples.count();
}

} // namespace ebmlab::gaussian
