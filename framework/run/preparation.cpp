#include "run/preparation.hpp"

#include "language/yaml_reader.hpp"
#include "run/mapped_samples.hpp"

#include <unordered_map>

namespace ebmlab::host {
namespace {

SharedSamples with_rows(const Samples& samples, Variables variables, arma::mat rows, Units units) {
    return std::make_shared<const Samples>(std::move(variables), std::move(rows),
                                           samples.sampling(), std::move(units));
}

arma::vec means_of_present_cells(const Samples& samples) {
    arma::vec means = samples.moments()->mean();
    if (!samples.has_rows() || (samples.sampling().center && means.is_finite())) {
        return means;
    }
    for (std::size_t column = 0; column < means.n_elem; ++column) {
        const arma::vec cells = samples.rows().col(column);
        const arma::vec present = cells.elem(arma::find_finite(cells));
        if (present.empty()) {
            throw Skipped(fmt::format("the column `{}` has no value in the training rows; drop it",
                                      samples.variables().names[column]));
        }
        means[column] = arma::mean(present);
    }
    return means;
}

/// A name that stands several times is matched in order.
arma::uvec columns_by_name(const std::vector<std::string>& wanted,
                           const std::vector<std::string>& present) {
    std::unordered_map<std::string, std::vector<arma::uword>> places;
    for (std::size_t column = present.size(); column-- > 0;) {
        places[present[column]].push_back(column);
    }
    arma::uvec columns(wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        std::vector<arma::uword>& free = places[wanted[i]];
        if (free.empty()) {
            throw InputError(fmt::format("the rows to test on have no column `{}`, which the model "
                                         "was trained with; add it, or drop it from the training",
                                         wanted[i]));
        }
        columns[i] = free.back();
        free.pop_back();
    }
    return columns;
}

Variables load_variables(const Archive& archive) {
    Variables variables;
    variables.names = archive.texts("names");
    variables.domain = archive.text("domain") == "binary" ? Domain::binary : Domain::real;
    std::ranges::copy(archive.vector("levels", 2), variables.levels.begin());
    const Archive::Texts& words = archive.texts("level_words");
    const Archive::Words& shape = archive.words("image_shape");
    if (variables.names.empty() || words.size() != 2 || shape.size() != 2) {
        throw InputError("its variables are incomplete");
    }
    std::ranges::copy(words, variables.level_words.begin());
    std::ranges::copy(shape, variables.image_shape.begin());
    return variables;
}

Archive save_variables(const Variables& variables) {
    Archive archive;
    archive.put("names", variables.names);
    archive.put("domain", std::string(variables.domain == Domain::binary ? "binary" : "real"));
    archive.put_vector("levels", {variables.levels[0], variables.levels[1]});
    archive.put("level_words",
                Archive::Texts(variables.level_words.begin(), variables.level_words.end()));
    archive.put("image_shape",
                Archive::Words(variables.image_shape.begin(), variables.image_shape.end()));
    return archive;
}

} // namespace

Preparation Preparation::learn(SharedSamples& train, const std::vector<Configured>& transforms,
                               Domain domain, const Preparation* whole, Context& context) {
    Preparation learnt;
    learnt.input_ = train->variables();
    learnt.center_ = train->sampling().center;
    learnt.domain_ = domain;
    learnt.fill_ = means_of_present_cells(*train);
    MappedSamples mapped(learnt.impute(train));
    for (const Configured& transform : transforms) {
        std::shared_ptr<const Mapping> mapping =
            whole != nullptr ? whole->stages_.at(learnt.stages_.size()).mapping : nullptr;
        if (!mapping || !mapping->kept_columns()) {
            mapping = transform.as<Transform>().learn(*mapped.samples, context);
        }
        mapped.map(*mapping);
        learnt.stages_.push_back({.transform = transform, .mapping = std::move(mapping)});
    }
    learnt.output_ = mapped.samples->variables();
    train = learnt.to_spins(mapped.samples);
    learnt.units_ = train->units();
    return learnt;
}

SharedSamples Preparation::align(SharedSamples samples) const {
    const Variables& variables = samples->variables();
    const bool recodes = variables.domain == Domain::binary && input_.domain == Domain::binary &&
                         variables.levels != input_.levels;
    // A model that estimated its mean must meet the true mean of these rows.
    Sampling sampling = samples->sampling();
    sampling.center = sampling.center || center_;
    if (variables.names == input_.names && !recodes && variables.domain == input_.domain &&
        sampling.center == samples->sampling().center) {
        return samples;
    }
    const arma::uvec columns = columns_by_name(input_.names, variables.names);
    if (!samples->has_rows()) {
        const Moments& moments = *samples->moments();
        return std::make_shared<const Samples>(
            input_,
            Moments::of_covariance(moments.mean().elem(columns),
                                   moments.covariance()(columns, columns)),
            samples->count(), sampling);
    }
    arma::mat rows = samples->rows().cols(columns);
    if (recodes) {
        rows.transform([&](double value) {
            return std::isnan(value) ? value
                                     : input_.levels.at(value == variables.levels[1] ? 1 : 0);
        });
    }
    Variables aligned = input_;
    aligned.why_not_binary = variables.why_not_binary;
    return std::make_shared<const Samples>(std::move(aligned), std::move(rows), sampling);
}

SharedSamples Preparation::impute(SharedSamples samples) const {
    if (!samples->has_rows() || !samples->rows().has_nan()) {
        return samples;
    }
    arma::mat rows = samples->rows();
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        rows.col(column).replace(arma::datum::nan, fill_[column]);
    }
    Variables variables = samples->variables();
    if (variables.domain == Domain::binary) {
        variables.domain = Domain::real;
        variables.why_not_binary = "a mean in place of a missing cell is a third value; use "
                                   "data.missing=drop_rows";
    }
    return with_rows(*samples, std::move(variables), std::move(rows), samples->units());
}

SharedSamples Preparation::to_spins(SharedSamples samples) const {
    if (domain_ != Domain::binary) {
        return samples;
    }
    const auto refuse = [&] {
        const std::string& reason = samples->variables().why_not_binary;
        throw InputError(
            fmt::format("{}; a binary model takes two-valued data, so add the transform "
                        "`binarize`, or use a model of real values",
                        reason.empty() ? "the data have a third value" : reason));
    };
    const auto [low, high] = output_.levels;
    if (output_.domain != Domain::binary) {
        refuse();
    }
    const bool is_coded = low == -1.0 && high == 1.0;
    if (!samples->has_rows() && is_coded) {
        return samples;
    }
    if (!std::ranges::all_of(samples->rows(), [&](double x) { return x == low || x == high; })) {
        refuse();
    }
    if (is_coded && !samples->units().transformed && samples->units().scale.empty()) {
        return samples;
    }
    Variables variables = output_;
    variables.levels = {-1.0, 1.0};
    arma::mat spins = samples->rows();
    spins.transform([&](double value) { return value == high ? 1.0 : -1.0; });
    return with_rows(*samples, std::move(variables), std::move(spins), {});
}

SharedSamples Preparation::apply(SharedSamples samples) const {
    MappedSamples mapped(impute(align(std::move(samples))));
    for (const Stage& stage : stages_) {
        mapped.map(*stage.mapping);
    }
    return to_spins(mapped.samples);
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

arma::mat Preparation::invert(arma::mat rows) const {
    if (domain_ == Domain::binary) {
        rows.transform([&](double spin) { return output_.levels.at(spin > 0 ? 1 : 0); });
    }
    for (std::size_t i = stages_.size(); i-- > 0;) {
        rows = stages_[i].mapping->invert(rows);
    }
    return rows;
}

void Preparation::save(Archive& archive) const {
    archive.put_group("input", save_variables(input_));
    archive.put_vector("input/fill", fill_);
    archive.put_number("input/center", center_ ? 1.0 : 0.0);
    archive.put("names", output_.names);
    if (!units_.scale.empty()) {
        archive.put_vector("shift", units_.shift);
        archive.put_vector("scale", units_.scale);
    }
    archive.put_number("transform_count", static_cast<double>(stages_.size()));
    for (std::size_t i = 0; i < stages_.size(); ++i) {
        Archive state;
        stages_[i].mapping->save(state);
        archive.put(fmt::format("transforms/{}/plugin", i), stages_[i].transform.key());
        archive.put_group(fmt::format("transforms/{}/state", i), state);
    }
}

Preparation Preparation::load(const Archive& archive, const Registry& registry, Domain domain) {
    Preparation loaded;
    loaded.input_ = load_variables(archive.group("input"));
    loaded.output_ = loaded.input_;
    loaded.domain_ = domain;
    loaded.center_ = archive.number("input/center") != 0.0;
    loaded.fill_ = archive.vector("input/fill", loaded.input_.names.size());
    for (std::size_t i = 0; static_cast<double>(i) < archive.number("transform_count"); ++i) {
        const Archive saved = archive.group(fmt::format("transforms/{}", i));
        Stage stage;
        stage.transform = configure(registry, parse_argument(saved.text("plugin"), "its transform"),
                                    Kind::transform);
        stage.mapping =
            stage.transform.as<Transform>().load(saved.group("state"), loaded.output_.names.size());
        loaded.output_ = map_variables(*stage.mapping, loaded.output_);
        loaded.stages_.push_back(std::move(stage));
    }
    if (loaded.output_.names != archive.texts("names")) {
        throw InputError("its names do not agree with its transforms");
    }
    return loaded;
}

} // namespace ebmlab::host
