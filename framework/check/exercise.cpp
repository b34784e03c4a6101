#include "check/exercise.hpp"

#include "check/expect.hpp"
#include "results/conclusion.hpp"
#include "results/description.hpp"
#include "results/encoding.hpp"
#include "run/trial.hpp"
#include "storage/hdf5_archive.hpp"

#include <ebmlab/reader.hpp>
#include <ebmlab/sampler.hpp>

namespace ebmlab::host::check {
namespace {

namespace fs = std::filesystem;

std::string load_source(Stage& stage) {
    const SharedSamples samples = stage.subject().as<Source>().load(stage.context()).samples;
    expect(samples && samples->width() > 0, "it gives no samples");
    return samples->has_rows() ? digest_of_cells(samples->rows())
                               : digest_of(samples->moments()->covariance());
}

std::string read_samples(Stage& stage, const std::vector<std::string>& files) {
    if (files.empty()) {
        throw Skipped("a reader needs a file of its format; name one with --sample");
    }
    const auto& reader = stage.subject().as<Reader>();
    std::string digest;
    for (const std::string& file : files) {
        const std::string bytes = read_file(file);
        expect(reader.recognise(bytes) != Reader::Match::no, "it does not recognise " + file);
        const ebmlab::Grid grid = reader.read(file, bytes, {}, stage.context());
        expect(!grid.values.empty() &&
                   (grid.names.empty() || grid.names.size() == grid.values.n_cols),
               fmt::format("it reads {} as {} x {} values under {} names", file, grid.values.n_rows,
                           grid.values.n_cols, grid.names.size()));
        digest += digest_of_cells(grid.values);
    }
    return digest;
}

std::string map_rows(Stage& stage) {
    const SharedSamples rows = stage.plain_rows(60, "train");
    SharedSamples mapped = rows;
    Preparation::learn(mapped, {stage.subject()}, Domain::real, nullptr, stage.context());
    return digest_of(mapped->has_rows() ? mapped->rows() : mapped->moments()->covariance());
}

std::string draw_rows(Stage& stage) {
    constexpr std::size_t count = 50;
    require_served(stage.subject(), stage.method());
    const Fit fit = stage.fit();
    const arma::mat rows = stage.subject().as<Sampler>().draw(
        *fit.state, count, stage.context().random("draw"), stage.context());
    expect(rows.n_rows == count && rows.n_cols == fit.train().width(),
           fmt::format("asked for {} x {} values, it gives {} x {}", count, fit.train().width(),
                       rows.n_rows, rows.n_cols));
    expect(fit.model->domain() == Domain::real || arma::all(arma::abs(rows.as_col()) == 1.0),
           "its samples of a binary model are not all -1 or +1");
    return digest_of(rows);
}

Results run_pipeline(const Stage& stage, const Pipeline& pipeline, const fs::path& folder) {
    ProgressBar bar(1.0);
    ProgressShare progress(bar, 0.0);
    Results header = describe_pipeline(pipeline, stage.machine());
    std::map<std::size_t, Results> trials;
    for (std::size_t point = 0; point < pipeline.sweep().size(); ++point) {
        const Experiment experiment = pipeline.experiment(point);
        describe_experiment(experiment, header);
        TrialPlace place;
        place.over_paths = pipeline.over_paths();
        place.staging = folder;
        place.subfolder = std::to_string(point);
        trials[point] =
            run_trial({.experiment = experiment,
                       .data = *stage.load(experiment),
                       .start_models = {},
                       .progress = progress,
                       .save_points = {.file = folder, .interval = std::chrono::years(1)}},
                      place);
    }
    Results results = gather_trials(std::move(header), std::move(trials));
    analyse_results(pipeline, stage.machine(), results);
    return results;
}

/// Turns what the host has only written down back into exceptions.
void require_outcome(const Results& results, const Configured& subject) {
    const Table& status = results.tables.at("status");
    for (const char* word : {"failed", "skipped"}) {
        if (const Table runs = status.where("status", word); runs.size() > 0) {
            Setback{.failed = word[0] == 'f', .reason = runs.at(0, "reason").str()}.raise();
        }
    }
    if (!results.failures.empty()) {
        throw std::runtime_error(results.failures.front());
    }
    const arma::vec values =
        results.tables.at("results").where("metric", subject.id).numbers("value");
    expect(!values.has_nan(), "it gives NaN; throw Skipped where it has no value");
    for (const Notice& notice : results.notices) {
        if (values.empty() && notice.text.starts_with(left_out_words(subject.id))) {
            throw Skipped(notice.text);
        }
    }
}

std::string run_in_pipeline(const Stage& stage, const Scene& scene) {
    const ScratchFolder folder;
    Results results =
        run_pipeline(stage, Pipeline(scene.cast(), stage.machine().registry()), folder.path());
    require_outcome(results, stage.subject());
    // These hold the time taken and the number of threads.
    results.tables.erase("status");
    results.environment.clear();
    std::string digest = encode(results, true);
    for (const fs::path file : results.files) {
        digest += file.extension() == ".h5" ? digest_of(read_archive(folder.path() / file))
                                            : read_file(folder.path() / file);
    }
    return digest;
}

} // namespace

std::string exercise(const Subject& subject, const Scene& scene, Flaw flaw, std::size_t threads) {
    Stage stage(subject, scene, flaw, threads);
    switch (subject.plugin().kind) {
    case Kind::source:
        return load_source(stage);
    case Kind::reader:
        return read_samples(stage, subject.samples());
    case Kind::transform:
        return map_rows(stage);
    case Kind::sampler:
        return draw_rows(stage);
    default:
        return run_in_pipeline(stage, scene);
    }
}

void require_served(const Configured& sampler, const Method& method) {
    for (const Traits::Need& need : sampler.traits.needed) {
        if (std::ranges::none_of(need.options, [&](const Capability& option) {
                return method.model.traits.provided.contains(std::string(option.id));
            })) {
            throw Skipped(fmt::format("it needs {}", need.options.front().meaning));
        }
    }
}

} // namespace ebmlab::host::check
