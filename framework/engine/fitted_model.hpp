#pragma once

#include "engine/preparation.hpp"
#include "engine/runtime.hpp"
#include "engine/screening.hpp"

#include <ebmlab/capabilities/foreign_files.hpp>
#include <ebmlab/findings.hpp>
#include <ebmlab/source.hpp>

namespace ebmlab::host {

/// A model as it was read from a store.
struct SavedModel {
    Archive archive;
    InputFile origin;
};

/// The error for a saved model that cannot be opened.
InputError unusable_model(const std::string& file, const std::exception& cause);

/// A file by its path, or rows in memory.
using DataInput = std::variant<std::string, Dataset>;

struct ModelRequest {
    std::uint64_t seed = 1;
    /// `KEY=VALUE`, under `sampler` for samples, and under `metric` and `data` for a score.
    std::vector<std::string> overrides = {};
    /// Samples follow the model's law to the power 1 / temperature.
    double temperature = 1.0;
    /// Draws samples even from a model that failed its check.
    bool anyway = false;
};

struct ImportRequest {
    /// The file's path, for messages.
    std::string name;
    std::optional<std::size_t> checkpoint = std::nullopt;
    /// A table whose columns give the variables their names and coding, or empty.
    std::string columns = {};
    /// `KEY=VALUE`, under `data`.
    std::vector<std::string> overrides = {};
};

/// Draws from `state` with a sampler that is written as in a pipeline. The registry must outlive
/// it.
DrawRows own_sampler(const Registry& registry, std::string sampler, SharedState state);

/// A trained model with the way to it from its data's columns. It is the same whether it comes from
/// a run or from a file, is cheap to copy, and may outlive its session, whose threads it uses.
///
/// Its work throws InputError for what it cannot do, and Cancelled.
class FittedModel {
public:
    /// Throws std::runtime_error if the model would not load what its state saves.
    /// `failed_check`, unless empty, says why sample() should refuse it.
    static FittedModel of_state(std::shared_ptr<const Runtime> runtime, const Configured& model,
                                const State& state, const Screening& screening,
                                const Preparation& preparation,
                                const std::string& failed_check = {});
    /// Throws InputError for damage, a later format, or a plugin that is not there.
    static FittedModel open(const std::shared_ptr<const Runtime>& runtime, SavedModel saved);
    /// From another program's file. Throws InputError if no model reads it.
    static FittedModel of_foreign_file(const std::shared_ptr<const Runtime>& runtime,
                                       const ForeignFile& file, const ImportRequest& request);

    /// This model, with another of the same rows that answers inspect() in its place.
    [[nodiscard]] FittedModel with_outputs_from(const FittedModel& other) const;

    /// `count` x N, in the columns, units and coding of variables().
    [[nodiscard]] arma::mat sample(std::size_t count, const ModelRequest& request = {}) const;
    /// Hands the same rows to `take` block by block, in memory that does not grow with `count`.
    void sample_in_blocks(std::size_t count, const ModelRequest& request,
                          const std::function<void(const arma::mat&)>& take) const;
    /// Measures the model on other rows, whose columns are matched by name. The table's columns are
    /// `metric, index, value, error`.
    [[nodiscard]] Table score(const DataInput& data, const ModelRequest& request = {}) const;
    /// The log-likelihood of each row's observed cells, in nats and in the file's units. The
    /// table's columns are `row, log_likelihood, error`.
    [[nodiscard]] Table score_rows(const DataInput& data, const ModelRequest& request = {}) const;
    /// The rows in the columns of needed_variables(), with each gap filled from the row's other
    /// cells: by its mean, or by the likeliest of its levels.
    [[nodiscard]] arma::mat impute(const DataInput& data, const ModelRequest& request = {}) const;
    /// Runs an output that needs no data. The request's overrides go under `output`.
    [[nodiscard]] Findings inspect(Value output, const ModelRequest& request = {}) const;
    /// The datasets of the file that another program would hold it in.
    [[nodiscard]] Archive exported() const;
    /// What model.h5 holds.
    [[nodiscard]] const Archive& archive() const { return parts_->archive; }

    /// The columns of the data that it was fitted to, less those that a screen set aside and that
    /// do not follow from the others.
    [[nodiscard]] const Variables& variables() const { return parts_->variables; }
    /// The columns that it reads from other rows.
    [[nodiscard]] Variables needed_variables() const {
        return parts_->screening.needed(preparation().input());
    }
    [[nodiscard]] const Configured& plugin() const { return parts_->model; }
    [[nodiscard]] const SharedState& state() const { return parts_->state; }
    [[nodiscard]] const Preparation& preparation() const { return parts_->preparation; }

private:
    struct Parts {
        std::shared_ptr<const Runtime> runtime;
        /// For messages.
        std::string name;
        Archive archive = {};
        Configured model = {};
        Screening screening = {};
        Preparation preparation = {};
        Variables variables = {};
        SharedState state = nullptr;
    };

    explicit FittedModel(Parts parts) : parts_(std::make_shared<const Parts>(std::move(parts))) {}
    /// The plugin that the model names under `key`, and `more`, after the request's overrides.
    [[nodiscard]] Value settings(const std::string& key, Value more,
                                 const ModelRequest& request) const;
    /// The rows of `data`, before the screens. `entries` have the `data` of a file.
    [[nodiscard]] Dataset read(const DataInput& data, const Value& entries, Context& context) const;
    void use(const Configured& plugin, const ModelRequest& request,
             const std::function<void(Context&)>& work) const;

    std::shared_ptr<const Parts> parts_;
};

} // namespace ebmlab::host
