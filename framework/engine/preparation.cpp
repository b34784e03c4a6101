#include "engine/preparation.hpp"

#include "engine/admission.hpp"
#include "engine/alignment.hpp"
#include "engine/categories.hpp"
#include "engine/coding.hpp"
#include "engine/mapped_samples.hpp"

namespace ebmlab::host {
namespace {

bool is_linear(const Mapping& mapping) {
    return mapping.kept_columns() || mapping.affine();
}

/// The training rows on their way through the transforms, as they are and as conditioned.
struct TrainingRows {
    std::shared_ptr<const Mapping> learn(const Configured& transform, const Registry& registry,
                                         Context& context) {
        require_accepted(transform, plain.samples->features(), registry);
        std::shared_ptr<const Mapping> mapping;
        if (conditioned) {
            // Weights and filled cells hold only for the values that they were found for.
            try {
                mapping = transform.as<Transform>().learn(*conditioned->samples, context);
            } catch (const Unaccepted&) {
                mapping = nullptr;
            }
            if (mapping && is_linear(*mapping)) {
                return mapping;
            }
            conditioned.reset();
            context.notice(fmt::format("`{}` starts again from the rows without the weights and "
                                       "filled cells of the transforms before it.",
                                       transform.id));
        }
        in_name_of(transform, registry,
                   [&] { mapping = transform.as<Transform>().learn(*plain.samples, context); });
        return mapping;
    }

    void map(const Mapping& mapping, Context& context) {
        plain.map(mapping);
        if (conditioned && is_linear(mapping)) {
            conditioned->map(mapping);
        } else {
            conditioned.reset();
        }
        if (SharedSamples anew = mapping.condition(*plain.samples, context)) {
            conditioned = plain;
            conditioned->samples = std::move(anew);
        }
    }

    MappedSamples plain;
    std::optional<MappedSamples> conditioned;
};

} // namespace

Preparation::Learnt Preparation::learn(const SharedSamples& train,
                                       const std::vector<Configured>& transforms, Domain domain,
                                       const Preparation* whole, const Registry& registry,
                                       Context& context) {
    Preparation learnt;
    learnt.input_ = train->variables();
    learnt.center_ = train->sampling().center;
    learnt.domain_ = domain;
    // A fold may hold out all the few values of a column.
    learnt.fill_ = means_of_observed_cells(*train, whole != nullptr ? whole->fill_ : arma::vec());
    TrainingRows rows{.plain = MappedSamples(fill_cells(train, learnt.fill_)), .conditioned = {}};
    for (const Configured& transform : transforms) {
        std::shared_ptr<const Mapping> mapping =
            whole != nullptr ? whole->stages_.at(learnt.stages_.size()).mapping : nullptr;
        if (!mapping || !mapping->is_learnt_once()) {
            mapping = rows.learn(transform, registry, context);
        }
        rows.map(*mapping, context);
        learnt.stages_.push_back({.transform = transform, .mapping = std::move(mapping)});
    }
    learnt.output_ = rows.plain.samples->variables();
    if (domain == Domain::categorical) {
        // A fold may lack a level that its held-out rows have.
        learnt.output_ = whole != nullptr ? whole->output_ : as_categories(*rows.plain.samples);
    }
    const SharedSamples plain = learnt.coded(rows.plain.samples);
    learnt.units_ = plain->units();
    const bool is_conditioned = rows.conditioned && domain == Domain::real;
    return {.preparation = std::move(learnt),
            .plain = plain,
            .conditioned = is_conditioned ? rows.conditioned->samples : plain};
}

SharedSamples Preparation::apply(SharedSamples samples) const {
    MappedSamples mapped(fill_cells(mark_gaps(align(std::move(samples), input_, center_)), fill_));
    for (const Stage& stage : stages_) {
        mapped.map(*stage.mapping);
    }
    return coded(mapped.samples);
}

SharedSamples Preparation::coded(const SharedSamples& samples) const {
    if (domain_ == Domain::categorical) {
        return to_levels(samples, output_);
    }
    return domain_ == Domain::binary ? to_spins(samples, output_) : samples;
}

Truth Preparation::apply(Truth truth) const {
    Variables variables = input_;
    for (const Stage& stage : stages_) {
        // The couplings of spins do not depend on how the two levels are written.
        const bool recodes = domain_ == Domain::binary && variables.domain == Domain::binary &&
                             !stage.mapping->kept_columns();
        if (!recodes) {
            truth = map_truth(*stage.mapping, std::move(truth), variables.names.size());
        }
        variables = map_variables(*stage.mapping, variables);
    }
    if (domain_ != input_.domain) {
        // A precision and the couplings of spins cannot be compared.
        truth.couplings = nullptr;
    }
    try {
        truth.population = truth.population ? apply(truth.population) : nullptr;
    } catch (const Skipped&) {
        truth.population = nullptr;
    }
    return truth;
}

arma::mat Preparation::take_back(arma::mat rows, bool settles) const {
    if (domain_ == Domain::binary) {
        rows.transform([&](double spin) { return output_.levels.at(spin > 0 ? 1 : 0); });
    } else if (domain_ == Domain::categorical) {
        from_levels(rows, output_);
    }
    for (std::size_t i = stages_.size(); i-- > 0;) {
        rows = stages_[i].mapping->invert(rows);
        if (settles) {
            stages_[i].mapping->settle(rows);
        }
    }
    return rows;
}

std::size_t Preparation::rows_to_settle() const {
    std::size_t count = 0;
    for (const Stage& stage : stages_) {
        count = std::max(count, stage.mapping->rows_to_settle());
    }
    return count;
}

} // namespace ebmlab::host
