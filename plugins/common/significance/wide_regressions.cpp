#include "common/significance/wide_regressions.hpp"

#include "common/significance/regressions.hpp"
#include "common/sparse/lasso.hpp"

namespace ebmlab::significance {
namespace {

/// One variable's scaled lasso, solved among a few candidates. Its residual's correlations with all
/// variables then show whether any other belongs.
class CandidateSearch {
public:
    CandidateSearch(const arma::mat& rows, std::size_t target, double count)
        : rows_(&rows), target_(target), scaled_(rows.n_cols, count) {}

    [[nodiscard]] std::size_t target() const { return target_; }
    [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }

    /// `pulls` are the mean products of each variable with `residual`. False when it is done.
    bool improve(std::span<const double> pulls, const arma::vec& residual) {
        const Outsiders near = outsiders_beyond(0.85 * scaled_.penalty(), pulls);
        // Past the solver's own tolerance, so that one that it left out is not tried again.
        const double limit = scaled_.penalty() + (100.0 * scaled_.tolerance());
        const bool is_optimal =
            std::ranges::none_of(near, [&](const auto& each) { return each.first > limit; });
        if (is_optimal &&
            (terms_.empty() || !scaled_.advance(arma::mean(arma::square(residual))))) {
            return false;
        }
        solve_among(candidates(near));
        return true;
    }

private:
    /// Variables that are no terms, each with the size of its pull.
    using Outsiders = std::vector<std::pair<double, arma::uword>>;

    [[nodiscard]] Outsiders outsiders_beyond(double least, std::span<const double> pulls) const {
        Outsiders found;
        for (std::size_t k = 0; k < pulls.size(); ++k) {
            if (std::abs(pulls[k]) > least) {
                found.emplace_back(std::abs(pulls[k]), k);
            }
        }
        // Of many, the hardest suffice. The terms and the target may be among those.
        const auto taken = std::min(std::ssize(found), 48 + (2 * std::ssize(terms_)));
        std::ranges::nth_element(found, found.begin() + taken, std::greater{});
        found.resize(taken);
        std::erase_if(found, [&](const auto& each) {
            return each.second == target_ ||
                   std::ranges::binary_search(terms_, each.second, {}, &Term::variable);
        });
        return found;
    }

    /// With today's terms. The target comes last.
    [[nodiscard]] arma::uvec candidates(const Outsiders& near) const {
        std::vector<arma::uword> chosen;
        for (const auto& [size, variable] : near) {
            chosen.push_back(variable);
        }
        for (const Term& term : terms_) {
            chosen.push_back(term.variable);
        }
        std::ranges::sort(chosen);
        chosen.push_back(target_);
        return {chosen};
    }

    void solve_among(const arma::uvec& chosen) {
        const arma::mat columns = rows_->cols(chosen);
        arma::mat gram = columns.t() * columns / static_cast<double>(columns.n_rows);
        gram.diag().ones();
        const std::size_t last = chosen.n_elem - 1;
        std::vector<double> weights(chosen.n_elem);
        for (const auto& [variable, weight] : terms_) {
            weights[std::lower_bound(chosen.begin(), chosen.end() - 1, variable) - chosen.begin()] =
                weight;
        }
        const std::vector<double> penalties(chosen.n_elem, scaled_.penalty());
        sparse::Lasso().solve({.gram = gram,
                               .target = std::span(gram.colptr(last), chosen.n_elem),
                               .penalties = penalties,
                               .excluded = last},
                              weights, scaled_.tolerance());
        terms_.clear();
        for (std::size_t k = 0; k < last; ++k) {
            if (weights[k] != 0.0) {
                terms_.push_back({.variable = chosen[k], .weight = weights[k]});
            }
        }
    }

    const arma::mat* rows_;
    std::size_t target_;
    ScaledPenalty scaled_;
    std::vector<Term> terms_;
};

} // namespace

arma::vec residual_of(const arma::mat& rows, std::size_t column, const std::vector<Term>& terms) {
    arma::vec residual = rows.col(column);
    for (const auto& [variable, weight] : terms) {
        residual -= weight * rows.col(variable);
    }
    return residual;
}

std::vector<std::vector<Term>> wide_regressions(const arma::mat& rows, double count,
                                                Context& context) {
    // A batch checks its residuals in one matrix product.
    constexpr std::size_t batch = 128;
    constexpr int most_passes = 300;
    std::vector<std::vector<Term>> terms(rows.n_cols);
    context.parallel_for((rows.n_cols + batch - 1) / batch, [&](std::size_t task) {
        std::vector<CandidateSearch> open;
        for (std::size_t j = task * batch;
             j < std::min<std::size_t>(rows.n_cols, (task + 1) * batch); ++j) {
            open.emplace_back(rows, j, count);
        }
        for (int pass = 1; !open.empty(); ++pass) {
            context.check_cancelled();
            arma::mat residuals(rows.n_rows, open.size());
            for (std::size_t k = 0; k < open.size(); ++k) {
                residuals.col(k) = residual_of(rows, open[k].target(), open[k].terms());
            }
            const arma::mat pulls =
                rows.t() * arma::mat(residuals / static_cast<double>(rows.n_rows));
            std::vector<CandidateSearch> still_open;
            for (std::size_t k = 0; k < open.size(); ++k) {
                if (pass < most_passes &&
                    open[k].improve({pulls.colptr(k), pulls.n_rows}, residuals.col(k))) {
                    still_open.push_back(std::move(open[k]));
                } else {
                    terms[open[k].target()] = open[k].terms();
                }
            }
            open = std::move(still_open);
        }
    });
    return terms;
}

} // namespace ebmlab::significance
