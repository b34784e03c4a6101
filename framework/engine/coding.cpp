#include "engine/coding.hpp"

#include <fmt/core.h>

namespace ebmlab::host {
namespace {

bool is_gap(const Sampling& sampling, std::size_t row, std::size_t column) {
    return !sampling.observed.empty() && sampling.observed.at(row, column) == 0;
}

void add_mean_to_levels(Variables& variables, std::size_t column) {
    if (variables.column(column).kind == ColumnKind::categorical) {
        throw Skipped(fmt::format("the categorical column `{}` has missing cells, and no mean",
                                  variables.names[column]));
    }
    if (!variables.columns.empty()) {
        variables.columns[column] = {};
    }
    if (variables.domain == Domain::binary) {
        variables.domain = Domain::real;
        variables.why_not_binary = "a mean in place of a missing cell is a third value; use "
                                   "data.missing=drop_rows";
    }
}

} // namespace

arma::vec means_of_observed_cells(const Samples& samples, const arma::vec& fallback) {
    arma::vec means = samples.moments()->mean();
    const Sampling& sampling = samples.sampling();
    if (!samples.has_rows() ||
        (sampling.center && means.is_finite() && sampling.observed.empty())) {
        return means;
    }
    for (std::size_t column = 0; column < means.n_elem; ++column) {
        const arma::vec cells = samples.view(samples.features()).column(column);
        double sum = 0.0;
        double count = 0.0;
        for (std::size_t row = 0; row < cells.n_elem; ++row) {
            if (std::isfinite(cells[row]) && !is_gap(sampling, row, column)) {
                const double weight = sampling.weights.empty() ? 1.0 : sampling.weights[row];
                sum += weight * cells[row];
                count += weight;
            }
        }
        if (count == 0.0 && fallback.empty()) {
            throw Skipped(fmt::format("the column `{}` has no value in the training rows; drop it",
                                      samples.variables().names[column]));
        }
        means[column] = count > 0.0 ? sum / count : fallback[column];
    }
    return means;
}

SharedSamples mark_gaps(SharedSamples samples) {
    if (!samples->has_rows() || !samples->view(samples->features()).has_nan()) {
        return samples;
    }
    const RowView& view = samples->view(samples->features());
    const SharedMatrix cells = view.matrix();
    const arma::mat& rows = *cells;
    Sampling sampling = samples->sampling();
    if (sampling.observed.empty()) {
        sampling.observed.ones(rows.n_rows, rows.n_cols);
    }
    for (std::size_t cell = 0; cell < rows.n_elem; ++cell) {
        sampling.observed[cell] = std::isnan(rows[cell]) ? 0 : sampling.observed[cell];
    }
    return std::make_shared<const Samples>(samples->variables(), view, nullptr, std::move(sampling),
                                           samples->units());
}

SharedSamples fill_cells(SharedSamples samples, const arma::vec& fill) {
    const Sampling& sampling = samples->sampling();
    if (!samples->has_rows() ||
        (sampling.observed.empty() && !samples->view(samples->features()).has_nan())) {
        return samples;
    }
    arma::mat rows = samples->view(samples->features()).block(0, samples->row_count());
    Variables variables = samples->variables();
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        bool counts_as_observed = false;
        for (std::size_t row = 0; row < rows.n_rows; ++row) {
            const bool is_marked = is_gap(sampling, row, column);
            if (double& cell = rows.at(row, column); is_marked || std::isnan(cell)) {
                cell = fill[column];
                counts_as_observed = counts_as_observed || !is_marked;
            }
        }
        if (counts_as_observed) {
            add_mean_to_levels(variables, column);
        }
    }
    return std::make_shared<const Samples>(std::move(variables), std::move(rows), sampling,
                                           samples->units());
}

SharedSamples to_spins(SharedSamples samples, const Variables& variables) {
    const auto refuse = [&] {
        const std::string& reason = samples->variables().why_not_binary;
        throw InputError(
            fmt::format("{}; a binary model takes two-valued data, so add the transform "
                        "`binarize`, or use a model of real values",
                        reason.empty() ? "the data have a third value" : reason));
    };
    const auto [low, high] = variables.levels;
    if (variables.domain != Domain::binary) {
        refuse();
    }
    const bool is_coded = low == -1.0 && high == 1.0;
    if (!samples->has_rows() && is_coded) {
        return samples;
    }
    const SharedMatrix cells = samples->view(samples->features()).matrix();
    const arma::mat& rows = *cells;
    const arma::uchar_mat& observed = samples->sampling().observed;
    for (std::size_t cell = 0; cell < rows.n_elem; ++cell) {
        if (rows[cell] != low && rows[cell] != high && (observed.empty() || observed[cell] != 0)) {
            refuse();
        }
    }
    if (is_coded && !samples->units().transformed && samples->units().scale.empty()) {
        return samples;
    }
    Variables coded = variables;
    coded.levels = {-1.0, 1.0};
    coded.columns.clear();
    arma::mat spins = rows;
    // The stand-in of a gap lies between the two levels.
    spins.transform([&](double value) { return (2.0 * ((value - low) / (high - low))) - 1.0; });
    return std::make_shared<const Samples>(std::move(coded), std::move(spins), samples->sampling());
}

} // namespace ebmlab::host
