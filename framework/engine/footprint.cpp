// The counts of copies are held against measured peaks by tests/framework/memory_test.py.
#include "engine/footprint.hpp"

#include "registry/memory.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/transform.hpp>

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

/// How many pairs the outputs list: up to a `limit`, which is theirs to choose unless it is given.
double listed_pairs(const std::vector<Configured>& outputs, std::size_t width) {
    const bool lists = std::ranges::any_of(outputs, [](const Configured& output) {
        return std::ranges::count(output.description->parameters, "limit", &Parameter::name) > 0;
    });
    const double all = std::pow(static_cast<double>(width), 2) / 2.0;
    const double given = largest(outputs, "limit");
    const double usual = width > most_dense_variables ? 2e4 : all;
    return lists ? std::min(given > 0.0 ? given : usual, all) : 0.0;
}

/// An output with `max_variables` writes an N x N table up to that.
bool writes_matrix(const Configured& output, std::size_t width) {
    const double most = largest({output}, "max_variables");
    return most == 0.0 ? listed_pairs({output}, width) == 0.0 : static_cast<double>(width) <= most;
}

/// Whether it works on moments alone, after transforms that need no copy of the rows.
bool shares_rows(const Method& method) {
    return method.model.provides<PrecisionModel>() &&
           method.model.as<Model>().domain() == Domain::real &&
           method.trainer.traits.read.contains(Part::moments) &&
           std::ranges::all_of(method.prepare, [](const Configured& transform) {
               return transform.provides<LinearMapping>();
           });
}

/// What one trial holds in memory.
class Footprint {
public:
    Footprint(const Experiment& experiment, const Partition::Rows& rows)
        : train_(*rows.train), width_(train_.width()),
          rows_(stored_rows(rows.train) + stored_rows(rows.test)),
          shares_rows_(!includes(train_.features(), RowFeatures::gaps)) {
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
        const double kept = (copies(threads) * rows_) + drawn_rows_ + (matrices() * width);
        const double indices = 70.0 * folds_ * rows_;
        const double training = std::min(threads, trainings_at_once_) * training_bytes_;
        // The many small pieces of a wide table's lists find no use for what trainings have freed.
        return (sizeof(double) * width * kept) + indices +
               (is_thin() ? listing_bytes() + training : std::max(listing_bytes(), training));
    }

private:
    [[nodiscard]] double copies(double threads) const {
        // Each fold of a wide table keeps a factor and its eigenvectors.
        const double factors = is_thin() ? 2.5 * (folds_ + 1.0) : 0.0;
        if (shares_rows_) {
            // The second is the file, or the residuals of dependent rows.
            return 2.0 + factors;
        }
        // Each fold keeps its rows, and a thread that prepares one holds them twice more.
        return (is_recoded_ ? 2.0 : 1.0) + folds_ + factors +
               (2.0 * std::min(threads, std::max(folds_, 1.0)));
    }

    [[nodiscard]] double matrices() const {
        // Each fold keeps a covariance, its eigenvectors and two moments of its held-out rows.
        const double of_fits =
            pairwise_fits_ == 0.0 || is_thin() ? 0.0 : (4.0 * folds_) + (pairwise_fits_ - 1.0);
        // An output is a table and its text.
        return of_fits + (writes_matrices_ ? 7.0 : 0.0);
    }

    /// A list of pairs is made once the trainings are over.
    [[nodiscard]] double listing_bytes() const {
        if (listed_pairs_ == 0.0) {
            return 0.0;
        }
        constexpr double bytes_per_pair = 700.0;
        const auto width = static_cast<double>(width_);
        const double pairs = width * width / 2.0;
        const double cells = sizeof(double) * width * rows_;
        const double tests = is_thin()
                                 ? (3.0 * cells) + (30.0 * std::min(pairs, 2e6)) + (5e3 * width)
                                 : (shares_rows_ ? 0.0 : 2.0) * cells;
        const double unlisted = is_thin() ? 0.0 : 170.0 * (pairs - listed_pairs_);
        return (bytes_per_pair * listed_pairs_) + unlisted + tests;
    }

    /// A trainer with `max_per_row` holds three matrices of as many variables as it lets connect.
    [[nodiscard]] double component_bytes(const Configured& trainer) const {
        const double for_rows = std::max(largest({trainer}, "max_per_row") * rows_,
                                         static_cast<double>(most_dense_variables));
        const double connected =
            std::min({static_cast<double>(width_), largest({trainer}, "max_variables"), for_rows});
        return 3.0 * sizeof(double) * connected * connected;
    }

    [[nodiscard]] bool is_thin() const { return train_.is_wide() && holds_factors_; }

    void add(const Estimator& estimator, std::size_t folds) {
        const Method& method = estimator.candidates.front();
        const auto& model = method.model.as<Model>();
        const double own_bytes = memory_to_train(model, train_);
        holds_factors_ = holds_factors_ && own_bytes < model.memory(width_);
        training_bytes_ = std::max({training_bytes_, own_bytes, component_bytes(method.trainer)});
        shares_rows_ = shares_rows_ && shares_rows(method);
        is_recoded_ = is_recoded_ || !method.prepare.empty() || model.domain() != Domain::real;
        drawn_rows_ = std::max({drawn_rows_, largest(estimator.metrics, "samples"),
                                largest(estimator.analyses, "samples")});
        listed_pairs_ = std::max(listed_pairs_, listed_pairs(estimator.outputs, width_));
        if (method.model.provides<Couplings>()) {
            ++pairwise_fits_;
            writes_matrices_ =
                writes_matrices_ ||
                std::ranges::any_of(estimator.outputs, [&](const Configured& output) {
                    return writes_matrix(output, width_);
                });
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

    const Samples& train_;
    std::size_t width_;
    double rows_;
    bool shares_rows_;
    bool holds_factors_ = true;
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
        constexpr double program_bytes = 55e6;
        const auto trials = static_cast<double>(std::clamp<std::size_t>(repeats, 1, count));
        return program_bytes + (trials * trial.bytes(static_cast<double>(count) / trials));
    };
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
