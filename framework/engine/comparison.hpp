#pragma once

#include "pipeline/experiment.hpp"

namespace ebmlab::host {

/// A contender's values of a criterion: one per fold, or one in all.
struct FoldScores {
    arma::vec values;

    [[nodiscard]] double mean() const { return arma::mean(values); }
    /// The standard error over folds; NaN without folds.
    [[nodiscard]] double error() const;
    /// How much worse than `winner` it is in each fold.
    [[nodiscard]] FoldScores behind(const FoldScores& winner, const Criterion& criterion) const;
    /// Whether the gap is above two standard errors; without folds, whether there is one.
    [[nodiscard]] bool is_clearly_behind(const FoldScores& leader,
                                         const Criterion& criterion) const;
};

/// A line of selection.csv.
struct Contender {
    const Method* method = nullptr;
    /// NaN for a fit that has no time.
    double time = 0.0;
    FoldScores scores;
};

/// The place of the contender with the best mean, the earliest among equals. None if no mean is a
/// number that beats the worst possible.
std::optional<std::size_t> find_winner(const std::vector<Contender>& contenders,
                                       const Criterion& criterion);

} // namespace ebmlab::host
