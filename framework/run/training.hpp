#pragma once

#include "pipeline/experiment.hpp"
#include "run/partition.hpp"
#include "run/progress.hpp"

#include <ebmlab/metric.hpp>
#include <ebmlab/trainer.hpp>

// The training loop: one method on one partition, with checkpoints streamed to metrics.
namespace ebmlab::host {

/// Where a long training leaves its state, to go on from after a kill.
struct SavePoint {
    std::filesystem::path file;
    std::chrono::duration<double> interval;
};

struct TrainingPlan {
    const Method* method = nullptr;
    const Partition* partition = nullptr;
    /// For notices.
    std::string estimator = {};
    /// Gives the state to start from, if set.
    std::function<SharedState(const Prepared&)> start = {};
    /// Scores every checkpoint, and keeps the best unless `keep` is set.
    const Criterion* criterion = nullptr;
    /// The checkpoint to keep. By default, and when the run ends sooner, the last.
    std::optional<std::size_t> keep = std::nullopt;
    /// Measured along the run. Without any, the run stops at `keep`.
    const std::vector<Configured>* metrics = nullptr;
    ProgressShare* progress = nullptr;
    std::optional<SavePoint> save_point = std::nullopt;
};

/// One entry of a measurement.
struct Reading {
    double checkpoint;
    /// Its place in the plan's metrics.
    double metric;
    /// NaN for a number.
    double index;
    double value;
    double error;
};

struct Training {
    std::vector<double> times;
    /// The criterion's value at each checkpoint.
    std::vector<double> scores;
    std::vector<Reading> readings;
    std::size_t kept = 0;
    Fit fit;
    Ending ending;
    std::vector<Notice> notices;
};

/// Throws what the plugins throw.
Training train(const TrainingPlan& plan);

/// Throws Skipped when the fit lacks a part of the truth, or the test rows, that `plugin` needs.
void require_known(const Configured& plugin, const Truth& truth, const SharedSamples& test);

/// The criterion's value for one fit.
double score(const Criterion& criterion, const Fit& fit, Context& context);

} // namespace ebmlab::host
