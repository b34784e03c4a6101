#include "engine/comparison.hpp"

namespace ebmlab::host {

double FoldScores::error() const {
    return values.n_elem < 2 || !values.is_finite()
               ? arma::datum::nan
               : arma::stddev(values) / std::sqrt(static_cast<double>(values.n_elem));
}

FoldScores FoldScores::behind(const FoldScores& winner, const Criterion& criterion) const {
    const bool higher = criterion.by.traits.direction == Better::higher;
    return {higher ? arma::vec(winner.values - values) : arma::vec(values - winner.values)};
}

bool FoldScores::is_clearly_behind(const FoldScores& leader, const Criterion& criterion) const {
    const FoldScores gap = behind(leader, criterion);
    return gap.mean() > (values.n_elem < 2 ? 0.0 : 2.0 * gap.error());
}

std::optional<std::size_t> find_winner(const std::vector<Contender>& contenders,
                                       const Criterion& criterion) {
    std::optional<std::size_t> winner;
    double best = -arma::datum::inf;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        if (const double merit = criterion.merit(contenders[i].scores.mean()); merit > best) {
            best = merit;
            winner = i;
        }
    }
    return winner;
}

} // namespace ebmlab::host
