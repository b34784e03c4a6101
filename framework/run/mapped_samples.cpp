#include "run/mapped_samples.hpp"

namespace ebmlab::host {
namespace {

bool is_identity(const Mapping& mapping, std::size_t width) {
    if (const auto kept = mapping.kept_columns()) {
        return kept->n_elem == width;
    }
    const auto affine = mapping.affine();
    return affine && affine->shift.is_zero() && arma::all(affine->scale == 1.0);
}

std::shared_ptr<const Moments> map_moments(const Mapping& mapping, const Moments& moments) {
    if (const auto kept = mapping.kept_columns()) {
        return Moments::of_covariance(moments.mean().elem(*kept),
                                      moments.covariance()(*kept, *kept));
    }
    if (const auto affine = mapping.affine()) {
        return Moments::of_covariance((moments.mean() - affine->shift) / affine->scale,
                                      moments.covariance() / (affine->scale * affine->scale.t()));
    }
    throw Skipped("a transform that is not affine needs rows, and the data give only a covariance");
}

} // namespace

Variables map_variables(const Mapping& mapping, const Variables& input) {
    Variables output = mapping.describe(input);
    if (const auto kept = mapping.kept_columns(); kept && kept->n_elem < input.names.size()) {
        output.names.clear();
        for (const arma::uword column : *kept) {
            output.names.push_back(input.names.at(column));
        }
        output.image_shape = {};
    }
    return output;
}

void MappedSamples::map(const Mapping& mapping) {
    if (mapping.kept_columns() && is_identity(mapping, samples->width())) {
        return;
    }
    Units units = samples->units();
    if (const auto kept = mapping.kept_columns()) {
        log_slopes = arma::vec(log_slopes.elem(*kept));
        if (!units.scale.empty()) {
            units.shift = arma::vec(units.shift.elem(*kept));
            units.scale = arma::vec(units.scale.elem(*kept));
        }
    } else if (const auto affine = mapping.affine()) {
        log_slopes -= arma::log(affine->scale);
        if (units.scale.empty()) {
            units.shift = affine->shift;
            units.scale = affine->scale;
        } else {
            units.shift += units.scale % affine->shift;
            units.scale %= affine->scale;
        }
    } else {
        units = {.shift = {}, .scale = {}, .transformed = true};
        if (const arma::vec slopes = mapping.log_jacobian(samples->rows()); !slopes.empty()) {
            log_slopes += slopes;
        }
    }
    units.log_jacobian = arma::accu(log_slopes);

    Variables variables = map_variables(mapping, samples->variables());
    samples = samples->has_rows()
                  ? std::make_shared<const Samples>(std::move(variables), mapping.apply(*samples),
                                                    samples->sampling(), std::move(units))
                  : std::make_shared<const Samples>(
                        std::move(variables), map_moments(mapping, *samples->moments()),
                        samples->count(), samples->sampling(), std::move(units));
}

Truth map_truth(const Mapping& mapping, Truth truth, std::size_t width) {
    if (is_identity(mapping, width)) {
        return truth;
    }
    truth.law = nullptr;
    if (const auto kept = mapping.kept_columns()) {
        for (SharedMatrix* matrix : {&truth.couplings, &truth.edges}) {
            *matrix = *matrix ? share((**matrix)(*kept, *kept)) : nullptr;
        }
        truth.patterns = truth.patterns ? share(truth.patterns->rows(*kept)) : nullptr;
        truth.fields = truth.fields.empty() ? arma::vec() : arma::vec(truth.fields.elem(*kept));
    } else if (const auto affine = mapping.affine(); affine && truth.couplings) {
        truth.couplings = share(*truth.couplings % (affine->scale * affine->scale.t()));
    } else {
        truth.couplings = nullptr;
        truth.fields.reset();
    }
    return truth;
}

} // namespace ebmlab::host
