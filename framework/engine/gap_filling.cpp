#include "engine/gap_filling.hpp"

#include "engine/admission.hpp"
#include "engine/correction.hpp"

#include <ebmlab/capabilities/completion.hpp>
#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/trainer.hpp>

namespace ebmlab::host {
namespace {

SharedSamples with_weights_of(const Samples& rows, const Samples& weighted) {
    Sampling sampling = rows.sampling();
    sampling.weights = weighted.sampling().weights;
    sampling.tails = weighted.sampling().tails;
    return std::make_shared<const Samples>(rows.variables(), rows.view(rows.features()), nullptr,
                                           std::move(sampling), rows.units());
}

/// A Gaussian model's own start does not know the variances.
SharedState independent_state(const Model& model, const Objective& objective, Context& context) {
    const auto* gaussian = model.find<PrecisionModel>();
    if (gaussian == nullptr || model.domain() != Domain::real) {
        return model.initial(objective, context);
    }
    std::vector<DiagonalBlock> blocks;
    for (const double variance : objective.moments().variances()) {
        blocks.push_back({.variables = index_range(blocks.size(), 1),
                          .entries = arma::mat(
                              1, 1, arma::fill::value(variance > 0.0 ? 1.0 / variance : 1e12))});
    }
    return gaussian->from_blocks(objective.moments().mean(), std::move(blocks));
}

/// How far the correlations have moved, for the variable whose moved most.
double sampling_errors_between(const Samples& before, const Samples& after) {
    const arma::mat& old = before.moments()->covariance();
    const arma::mat& now = after.moments()->covariance();
    double largest = 0.0;
    for (std::size_t i = 0; i < now.n_cols; ++i) {
        double squares = 0.0;
        for (std::size_t j = 0; j < now.n_rows; ++j) {
            const double scale = now.at(i, i) * now.at(j, j);
            const double change = now.at(j, i) - old.at(j, i);
            squares += scale > 0.0 ? change * change / scale : 0.0;
        }
        largest = std::max(largest, squares / static_cast<double>(now.n_rows));
    }
    return std::sqrt(largest * after.effective_count());
}

} // namespace

SharedSamples fill_gaps(const Method& method, const Partition& partition, const Prepared& data,
                        const SharedSamples& rows, const SharedState& start) {
    const RowFeatures declared = method.trainer.traits.accepted.value_or(RowFeatures::none);
    if (!includes(data.plain->features(), RowFeatures::gaps) ||
        includes(declared, RowFeatures::gaps) || !method.model.provides<Completion>()) {
        return rows;
    }
    // With so few gaps, how a transform has filled them makes no difference. A model of a wide
    // table has learnt each row's filled cells by heart, and would only give them back.
    const bool is_filled = !includes(rows->features(), RowFeatures::gaps);
    const bool is_wide = rows->is_wide() && method.model.as<Model>().domain() == Domain::real;
    if (is_filled && (is_wide || data.plain->observed_shares().min() > 0.95)) {
        return rows;
    }
    const Registry& registry = partition.runtime().registry();
    const auto& model = method.model.as<Model>();
    // What these rounds say, the last training says again.
    HostContext context(partition.runtime(), partition.key());
    const SharedSamples gappy = with_weights_of(*data.plain, *rows);
    // The same draws in every round, so that only the model changes.
    const auto complete = [&](const State& state) {
        return state.as<Completion>().completed(*gappy, context.random("gaps"));
    };

    // A round recovers about the share of a link that the rows show.
    const double shown = std::pow(data.plain->observed_shares().min(), 2);
    const auto rounds_to_settle = static_cast<std::size_t>(std::clamp(4.0 / shown, 15.0, 100.0));

    const Objective incomplete(rows);
    SharedSamples filled =
        is_filled ? rows
                  : complete(start ? *start : *independent_state(model, incomplete, context));
    // A stray unknown letter in an alignment is not worth a second training.
    if (model.domain() == Domain::categorical && data.plain->observed_shares().min() > 0.97) {
        return filled;
    }
    for (std::size_t round = 1;; ++round) {
        const auto objective = make_objective(method, filled, data, registry, context);
        Step last;
        in_name_of(method.trainer, registry, [&] {
            const std::unique_ptr<Run> run = method.trainer.as<Trainer>().start(
                {.model = model, .objective = *objective, .start = start}, context);
            while (!last.ending) {
                context.check_cancelled();
                last = run->advance(context);
            }
        });
        if (!last.checkpoint) {
            throw std::logic_error("the trainer ended without a checkpoint");
        }
        const SharedSamples before = std::exchange(filled, complete(*last.checkpoint));
        // A training that takes steps is slow, and too noisy to settle.
        const std::size_t most_rounds = std::isfinite(last.time) ? 3 : rounds_to_settle;
        if (is_wide || round == most_rounds ||
            sampling_errors_between(*before, *filled) <
                1.5 / static_cast<double>(rounds_to_settle)) {
            return filled;
        }
    }
}

} // namespace ebmlab::host
