#pragma once

#include "pipeline/combinations.hpp"
#include "registry/configured.hpp"

// A pipeline at one point of its sweep, with every plugin configured.
namespace ebmlab::host {

/// One way from rows to a model: an estimator at one point of its `over`.
struct Method {
    /// The pipeline's transforms, then the estimator's own.
    std::vector<Configured> prepare;
    std::vector<Configured> correctors;
    Configured model;
    Configured trainer;
    std::vector<Setting> settings;
    /// The estimator's entry at this point, with every default filled in.
    Value resolved;

    /// Whether fitting uses the truth.
    [[nodiscard]] bool sees_truth() const;
};

/// A comparison by one metric: on folds of the training rows, or, with none, on the fit itself.
struct Criterion {
    Configured by;
    std::size_t folds = 0;

    /// Whether it sees the truth or the test rows.
    [[nodiscard]] bool is_oracle() const;
    /// A value turned so that higher is better. NaN becomes the worst.
    [[nodiscard]] double merit(double value) const;
};

struct Estimator {
    std::string name;
    std::string about;
    Position position;
    /// At least one.
    std::vector<Method> candidates;
    std::optional<Criterion> select;
    /// So many candidates in a row that are clearly behind end a walk along the last key of `over`.
    /// With 0, all are tried.
    std::size_t patience = 0;
    /// What training starts from: the path of a saved model, or an earlier estimator's name.
    std::optional<Value> start;
    bool starts_from_estimator = false;
    /// The pipeline's that fit this estimator, then its own.
    std::vector<Configured> metrics;
    std::vector<Configured> outputs;
    std::vector<Configured> analyses;

    [[nodiscard]] bool is_oracle() const;
};

/// Bounds on a metric of the final fit.
struct Requirement {
    std::string metric;
    Position position;
    double least;
    double most;
};

struct Best {
    /// None takes the first estimator that finished.
    std::optional<Criterion> criterion;
    std::string baseline;
    /// Outputs, run analyses and the saved model are for the chosen estimator alone.
    bool chosen_only = false;
    /// `by: first` does not run the estimators after the one that it takes.
    bool skips_rest = false;
    /// A model that misses a requirement is saved with that finding, and refuses to be sampled.
    bool blocks_samples = false;
    /// From an estimator to the one whose outputs are written when it is chosen.
    std::map<std::string, std::string> outputs_from;
    /// The saved model also holds that estimator's, for the outputs that are asked of it later.
    bool saves_stand_in = false;
    std::vector<Requirement> requirements;
};

struct TestFraction {
    double fraction;
};

struct RollingWindows {
    std::size_t train;
    std::size_t size;
    /// The id of the metric that the backtest goes by.
    std::string metric = {};
};

using TestPlan = std::variant<std::monostate, TestFraction, RollingWindows, Configured>;

struct Experiment {
    std::vector<Setting> settings;
    std::uint64_t seed = 1;
    Configured source;
    std::vector<Configured> screens;
    TestPlan test;
    Position test_position;
    std::vector<Configured> prepare;
    std::vector<Estimator> estimators;
    /// The pipeline's own lists. Estimators hold those entries that fit them.
    std::vector<Configured> metrics;
    std::vector<Configured> outputs;
    std::vector<Configured> analyses;
    std::optional<Best> best;
    bool save_model = false;
    /// What the user should know about how the plugins were matched.
    std::vector<std::string> notices;
    /// The pipeline at this point, with every default filled in.
    Value resolved;

    /// False when a plugin that every run needs is missing.
    [[nodiscard]] bool is_complete() const;
    /// Equal for experiments that have the same training and test rows.
    [[nodiscard]] std::string data_key() const;
};

/// Reads all but `version`, `repeats`, `sweep`, `plots` and the texts. After errors, parts are
/// empty.
Experiment read_experiment(Value root, Configurer& configurer, Diagnostics& diagnostics);

} // namespace ebmlab::host
