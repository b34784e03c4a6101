#include "common/synthetic/gaussian_source.hpp"

namespace ebmlab::synthetic {
namespace {

/// Haar-distributed up to the signs of its columns, which no covariance depends on.
arma::mat random_rotation(std::size_t size, Random random) {
    arma::mat rotation;
    arma::mat triangle;
    if (!arma::qr(rotation, triangle, random.normals(size, size))) {
        throw std::runtime_error("the QR decomposition of a random matrix failed");
    }
    return rotation;
}

} // namespace

arma::vec midpoints(std::size_t count) {
    arma::vec levels(count);
    for (std::size_t k = 0; k < count; ++k) {
        levels[k] = (static_cast<double>(k) + 0.5) / static_cast<double>(count);
    }
    return levels;
}

void GaussianSource::require_memory(std::size_t width, Context& context) const {
    const auto n = static_cast<double>(width);
    const double count = row_count(width);
    const double rows = std::isinf(count) ? 0.0 : count;
    context.require_memory(sizeof(double) * n * ((4.0 * n) + (2.0 * rows)),
                           fmt::format("{} rows of {} Gaussian variables", count, width));
}

Dataset GaussianSource::draw_rotated(const arma::vec& eigenvalues, Context& context) const {
    require_memory(eigenvalues.n_elem, context);
    const Spectrum covariance{.values = arma::sort(eigenvalues),
                              .basis = std::make_shared<const Basis>(random_rotation(
                                  eigenvalues.n_elem, context.repeat_random("eigenvectors")))};
    arma::mat precision = covariance.basis->compose(1.0 / covariance.values);
    return draw(covariance, std::move(precision), context);
}

Dataset GaussianSource::draw(const Spectrum& covariance, arma::mat precision,
                             Context& context) const {
    const std::size_t width = covariance.values.n_elem;
    if (covariance.rank() < width) {
        throw InputError(
            fmt::format("the population's eigenvalues run from {:.3g} to {:.3g}, which "
                        "is singular to working precision; narrow the spectrum",
                        covariance.values.min(), covariance.values.max()));
    }
    const Variables variables = Variables::numbered(width, Domain::real);
    Sampling sampling;
    sampling.center = false;

    Dataset data;
    data.truth.couplings = share(std::move(precision));
    data.truth.population = std::make_shared<const Samples>(
        variables, Moments::of_spectrum(arma::zeros(width), covariance),
        std::numeric_limits<double>::infinity(), sampling);

    const double count = row_count(width);
    if (std::isinf(count)) {
        data.samples = data.truth.population;
        return data;
    }
    arma::mat modes = context.random("rows").normals(width, static_cast<std::size_t>(count));
    modes.each_col() %= arma::sqrt(covariance.values);
    data.samples = std::make_shared<const Samples>(
        variables, arma::mat(modes.t() * covariance.basis->vectors().t()), sampling);
    return data;
}

} // namespace ebmlab::synthetic
