// The counts of copies are held against measured peaks by tests/framework/memory_test.py.
#include "engine/footprint.hpp"

#include "registry/memory.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/model.hpp>

namespace ebmlab::host {
namespace {

double stored_rows(const SharedSamples& samples) {
    return samples && samples->has_rows() ? static_cast<double>(samples->row_count()) : 0.0;
}

/// The largest value that one of the plugins has for a parameter.
double largest(const std::vector<Configured>& plugins, std::string_view parameter) {
    double most = 0.0;
    for (const Configured& plugin : plugins) {
        if (const Value* value = plugin.resolved.find(parameter)) {
            most = std::max(most, value->number().value_or(0.0));
        }
    }
    return most;
}

/// What one trial holds in memory.
class Footprint {
public:
    Footprint(const Experiment& experiment, const Partition::Rows& rows)
        : width_(rows.train->width()), rows_(stored_rows(rows.train) + stored_rows(rows.test)) {
        const std::size_t best_folds =
            experiment.best && experiment.best->criterion ? experiment.best->criterion->folds : 0;
        std::set<std::size_t> fold_counts{best_folds};
        for (const Estimator& estimator : experiment.estimators) {
            const std::size_t folds = estimator.select ? estimator.select->folds : 0;
            fold_counts.insert(folds);
            add(estimator, std::max({folds, best_folds, std::size_t{1}}));
        }
        for (const std::size_t count : fold_counts) {
            folds_ += static_cast<double>(count);
        }
    }

    [[nodiscard]] double bytes(double threads) const {
        const auto width = static_cast<double>(width_);
        // Each fold keeps its rows, and a thread that prepares one holds them twice more.
        const double copies =
            (is_recoded_ ? 2.0 : 1.0) + folds_ + (2.0 * std::min(threads, std::max(folds_, 1.0)));
        // Each fold keeps a covariance, its eigenvectors and two moments of its held-out rows.
        // An output is a table and its text.
        const double matrices = pairwise_fits_ == 0.0 ? 0.0
                                                      : (4.0 * folds_) + (pairwise_fits_ - 1.0) +
                                                            (writes_matrices_ ? 7.0 : 0.0);
        // A list of pairs is made once the trainings are over, from two more copies of the rows.
        constexpr double bytes_per_pair = 700.0;
        const double listing = listed_pairs_ == 0.0
                                   ? 0.0
                                   : (bytes_per_pair * std::min(listed_pairs_, width * width / 2)) +
                                         (2.0 * sizeof(double) * width * rows_);
        return (sizeof(double) * width * ((copies * rows_) + drawn_rows_ + (matrices * width))) +
               std::max(listing, std::min(threads, trainings_at_once_) * training_bytes_);
    }

private:
    void add(const Estimator& estimator, std::size_t folds) {
        const Method& method = estimator.candidates.front();
        const auto& model = method.model.as<Model>();
        training_bytes_ = std::max(training_bytes_, model.memory(width_));
        is_recoded_ = is_recoded_ || !method.prepare.empty() || model.domain() != Domain::real;
        drawn_rows_ = std::max({drawn_rows_, largest(estimator.metrics, "samples"),
                                largest(estimator.analyses, "samples")});
        listed_pairs_ = std::max(listed_pairs_, largest(estimator.outputs, "limit"));
        if (method.model.provides<Couplings>()) {
            ++pairwise_fits_;
            writes_matrices_ = writes_matrices_ || !estimator.outputs.empty();
        }
        // Spectral fits on one fold share its decomposition. In a larger grid, the quick fits and
        // the skipped ones keep the number of those at their peak low.
        constexpr std::size_t most_at_once = 10;
        const std::size_t apart = method.trainer.provides<Spectral>() || estimator.patience > 0
                                      ? 1
                                      : estimator.candidates.size();
        trainings_at_once_ = std::max(trainings_at_once_,
                                      static_cast<double>(std::min(apart * folds, most_at_once)));
    }

    std::size_t width_;
    double rows_;
    double drawn_rows_ = 0.0;
    double listed_pairs_ = 0.0;
    double folds_ = 0.0;
    double pairwise_fits_ = 0.0;
    double training_bytes_ = 0.0;
    double trainings_at_once_ = 1.0;
    bool is_recoded_ = false;
    bool writes_matrices_ = false;
};

} // namespace

double memory_to_train(const Model& model, const Samples& rows) {
    return rows.is_wide() ? model.wide_memory(rows.row_count(), rows.width())
                          : model.memory(rows.width());
}

double require_room_for(const Experiment& experiment, const Partition::Rows& rows,
                        std::size_t repeats, std::size_t threads) {
    const Footprint trial(experiment, rows);
    const auto peak_with = [&](std::size_t count) {
        constexpr double program_bytes = 38e6;
        const auto trials = static_cast<double>(std::clamp<std::size_t>(repeats, 1, count));
        return program_bytes + (trials * trial.bytes(static_cast<double>(count) / trials));
    };
    if (rows.train->is_wide()) {
        return 0; // TODO
    }
    const double limit = usable_memory();
    if (peak_with(threads) <= limit) {
        return peak_with(threads);
    }
    std::size_t fewer = threads;
    while (fewer > 0 && peak_with(fewer) > limit) {
        --fewer;
    }
    const double count = rows.train->count();
    const std::size_t width = rows.train->width();
    throw InputError(fmt::format(
        "{}; use {}, or a larger machine{}",
        memory_shortage(peak_with(threads), limit,
                        fmt::format("This job on {:.0f} rows of {} variables", count, width)),
        fewer > 0 ? fmt::format("--threads {}", fewer) : "fewer variables, rows or folds",
        static_cast<double>(width) > count ? ". If the columns are the samples, transpose the data"
                                           : ""));
}

} // namespace ebmlab::host
