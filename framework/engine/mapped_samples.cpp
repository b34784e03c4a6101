#include "engine/mapped_samples.hpp"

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
    const auto kept = mapping.kept_columns();
    const auto affine = kept ? std::nullopt : mapping.affine();
    if (!kept && !affine) {
        throw Skipped(
            "a transform that is not affine needs rows, and the data give only a covariance");
    }
    arma::vec mean = kept ? arma::vec(moments.mean().elem(*kept))
                          : arma::vec((moments.mean() - affine->shift) / affine->scale);
    if (const arma::mat* factor = moments.form().factor()) {
        arma::mat mapped = kept ? arma::mat(factor->cols(*kept))
                                : arma::mat(factor->each_row() / affine->scale.t());
        return Moments::of_form(std::move(mean), Symmetric::of_factor(std::move(mapped)));
    }
    const arma::mat& covariance = moments.covariance();
    return Moments::of_covariance(
        std::move(mean), kept ? arma::mat(covariance(*kept, *kept))
                              : arma::mat(covariance / (affine->scale * affine->scale.t())));
}

/// A mapping averages over rows as equals, so weighted rows and rows with gaps go one by one.
arma::vec mean_log_slopes(const Mapping& mapping, const Samples& samples) {
    const Sampling& sampling = samples.sampling();
    const arma::mat& rows = samples.rows(samples.features());
    if (sampling.weights.empty() && sampling.observed.empty()) {
        return mapping.log_jacobian(rows);
    }
    arma::mat slopes(rows.n_rows, rows.n_cols);
    for (std::size_t row = 0; row < rows.n_rows; ++row) {
        const arma::vec own = mapping.log_jacobian(rows.row(row));
        if (own.empty()) {
            return {};
        }
        slopes.row(row) = own.t();
    }
    return Moments::of_rows(share(std::move(slopes)), true, sampling.weights, sampling.observed)
        ->mean();
}

/// A mapping acts on each cell by itself, so neither weights nor gaps concern it.
RowView map_cells(const Mapping& mapping, const Samples& samples) {
    const RowView& cells = samples.view(samples.features());
    if (const auto kept = mapping.kept_columns()) {
        return cells.of_columns(*kept);
    }
    if (const auto affine = mapping.affine()) {
        return cells.rescaled(affine->shift, affine->scale);
    }
    Sampling plain = samples.sampling();
    plain.weights.reset();
    plain.tails = {};
    plain.observed.reset();
    return RowView(share(mapping.apply(
        Samples(samples.variables(), cells, nullptr, std::move(plain), samples.units()))));
}

} // namespace

Variables map_variables(const Mapping& mapping, const Variables& input) {
    Variables output = mapping.describe(input);
    if (const auto kept = mapping.kept_columns()) {
        return output.at({kept->begin(), kept->end()});
    }
    // Levels that the mapping has not restated are no longer those of its output.
    if (output.columns == input.columns) {
        const std::vector<Variables::Column> stated = std::exchange(output.columns, {});
        const Variables::Column shared = output.column(0);
        for (const Variables::Column& column : stated) {
            output.columns.push_back(column.kind == ColumnKind::categorical ? column : shared);
        }
    }
    return output;
}

void MappedSamples::map(const Mapping& mapping) {
    if ((mapping.kept_columns() || mapping.is_learnt_once()) &&
        is_identity(mapping, samples->width())) {
        return;
    }
    Units units = samples->units();
    Sampling sampling = samples->sampling();
    if (const auto kept = mapping.kept_columns()) {
        log_slopes = arma::vec(log_slopes.elem(*kept));
        if (!sampling.observed.empty()) {
            sampling.observed = samples->sampling().observed.cols(*kept);
        }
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
        if (const arma::vec slopes = mean_log_slopes(mapping, *samples); !slopes.empty()) {
            log_slopes += slopes;
        }
    }
    arma::vec shares = samples->observed_shares();
    if (const auto kept = mapping.kept_columns()) {
        shares = arma::vec(shares.elem(*kept));
    }
    units.log_jacobian = arma::accu(log_slopes % shares);

    Variables variables = map_variables(mapping, samples->variables());
    if (!samples->has_rows()) {
        samples = std::make_shared<const Samples>(
            std::move(variables), map_moments(mapping, *samples->moments()), samples->count(),
            std::move(sampling), std::move(units));
        return;
    }
    samples = std::make_shared<const Samples>(
        std::move(variables), map_cells(mapping, *samples),
        samples->has_own_moments() ? nullptr : map_moments(mapping, *samples->moments()),
        std::move(sampling), std::move(units));
}

Truth map_truth(const Mapping& mapping, Truth truth, std::size_t width) {
    if (is_identity(mapping, width)) {
        return truth;
    }
    truth.law = nullptr;
    if (const auto kept = mapping.kept_columns()) {
        for (SharedMatrix* matrix : {&truth.couplings, &truth.edges, &truth.distances}) {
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
