#pragma once

#include "pipeline/pipeline.hpp"
#include "results/encoding.hpp"
#include "results/journal.hpp"
#include "run/data.hpp"
#include "run/estimator_run.hpp"

namespace ebmlab::host {

struct RunOptions {
    /// The chosen estimator's files go at the top of the folder.
    bool chosen_at_top = false;
    /// This process takes every `shards`-th trial, starting at `shard`.
    std::size_t shard = 0;
    std::size_t shards = 1;
    /// How many processes share those trials through one journal.
    std::size_t processes = 1;
    /// Seconds between saves of a long training.
    double save_interval = 10.0;
};

/// Gives each of 0, 1, 2 and so on to one caller among all threads and processes.
using Ticket = std::function<std::size_t()>;

/// Runs a pipeline's trials. A trial is one repeat at one point of the sweep.
class Runner {
public:
    /// Reads the input files and the models to start from. Throws InputError, and writes nothing.
    Runner(const Pipeline& pipeline, const Machine& machine, const DataLoader& loader,
           RunOptions options);

    [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
    [[nodiscard]] const Machine& machine() const { return machine_; }
    /// What is known before any trial: the description of the pipeline, its inputs and their
    /// notices.
    [[nodiscard]] const Results& header() const { return header_; }
    [[nodiscard]] RunRecord record() const;

    /// Runs the trials that `next` allots to this process, or those before Ctrl-C.
    void run(const Journal& journal, const Ticket& next);
    /// The trials that any process has finished, by number. Throws if one is missing, except after
    /// Ctrl-C.
    std::map<std::size_t, Results> take_finished(const Journal& journal);

private:
    /// One data set, and the trials on it.
    struct Unit {
        std::size_t group;
        std::size_t repeat;
        std::vector<std::size_t> points;
    };
    struct Rows {
        std::unique_ptr<Partition> partition;
        std::vector<Notice> notices;
    };

    void plan();
    void divide_units();
    void read_start_models(const Experiment& experiment);
    void read_inputs(const Experiment& experiment, bool is_first);
    Rows load_rows(const Unit& unit, const Experiment& experiment);
    Results run_point(const Unit& unit, std::size_t point, const Lazy<Rows>& shared,
                      const Journal& journal, ProgressShare& progress);
    void run_unit(const Unit& unit, const Journal& journal, ProgressBar& bar);
    [[nodiscard]] std::size_t trial_number(std::size_t point, std::size_t repeat) const {
        return (point * header_.repeats) + repeat;
    }

    const Pipeline& pipeline_;
    const Machine& machine_;
    const DataLoader& loader_;
    RunOptions options_;
    Results header_;
    StartModels start_models_;
    std::vector<Unit> units_;
    /// For each point, the trainings in one of its trials.
    std::vector<double> trainings_;
    /// The first unit's data, which planning has had to load.
    std::optional<DataLoader::Data> first_data_;
    std::mutex mutex_;
    std::map<std::size_t, Results> finished_;
};

} // namespace ebmlab::host
