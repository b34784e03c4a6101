#include "common/network/strengths.hpp"

#include "common/network/tiles.hpp"

#include <ebmlab/capabilities/couplings.hpp>

namespace ebmlab::network {
namespace {

bool comes_first(const Edge& one, const Edge& other) {
    return std::tuple(-std::abs(one.strength), one.first, one.second) <
           std::tuple(-std::abs(other.strength), other.first, other.second);
}

/// Keeps the first `limit` edges of all that it is given, in whatever order. Thread-safe.
class Leaders {
public:
    explicit Leaders(std::size_t limit) : limit_(limit) {}

    /// No edge that comes after this one is wanted.
    [[nodiscard]] std::optional<Edge> last() const {
        const std::scoped_lock lock(mutex_);
        return last_;
    }
    void add(const std::vector<Edge>& more) {
        const std::scoped_lock lock(mutex_);
        edges_.insert(edges_.end(), more.begin(), more.end());
        if (edges_.size() / 2 > limit_) {
            const auto end = edges_.begin() + static_cast<std::ptrdiff_t>(limit_);
            std::ranges::nth_element(edges_, end, comes_first);
            last_ = *end;
            edges_.resize(limit_);
        }
    }
    std::vector<Edge> in_order() && {
        sort_by_strength(edges_);
        edges_.resize(std::min(edges_.size(), limit_));
        return std::move(edges_);
    }

private:
    std::size_t limit_;
    mutable std::mutex mutex_;
    std::vector<Edge> edges_;
    std::optional<Edge> last_;
};

/// Of a few variables the whole matrix is quicker, and agrees to the last bit with couplings.csv.
SharedSymmetric form_of_couplings(const Fit& fit) {
    const auto* held = fit.state->find<CouplingForm>();
    if (held != nullptr && held->coupling_form().size() > most_dense_variables) {
        return {fit.state, &held->coupling_form()};
    }
    return Symmetric::of_matrix(SharedMatrix(fit.state, &fit.state->as<Couplings>().couplings()));
}

} // namespace

Measure measure_of(Domain domain, const Units& units) {
    if (domain == Domain::binary) {
        return {.column = "coupling",
                .label = "coupling J",
                .explanation =
                    "A coupling J is the direct link between two variables, coded −1 and +1, when "
                    "all the others are held fixed. If it is positive they tend to agree, and if "
                    "it is negative to differ. Their odds ratio, given the others, is exp(4J)."};
    }
    if (domain == Domain::categorical) {
        return {.column = "coupling_norm",
                .label = "partial Cramér's V",
                .explanation =
                    "Two categorical variables have a coupling for each pair of their levels, and "
                    "the norm is the size of all those together. A partial Cramér's V, between 0 "
                    "and 1, says how much the two depend on each other when all the others are "
                    "held fixed. Neither has a sign."};
    }
    return {.column = "partial_correlation",
            .label = "partial correlation",
            .explanation = fmt::format(
                "A partial correlation, between −1 and 1, is what is left of the correlation of "
                "two variables when all the others are held fixed. If it is positive they rise "
                "together, if it is negative one falls as the other rises, and near 0 they have no "
                "direct link.{}",
                units.transformed
                    ? " It refers to the transformed values, not to those in the file."
                    : "")};
}

Measure measure_of(const Fit& fit) {
    return measure_of(fit.model->domain(), fit.train().units());
}

Strengths::Strengths(const Fit& fit) : couplings_(form_of_couplings(fit)) {
    if (fit.model->domain() == Domain::real) {
        roots_ = arma::sqrt(couplings_->diagonal());
        if (!roots_.is_finite() || roots_.min() <= 0.0) {
            throw Skipped("partial correlations need a precision with a positive diagonal");
        }
    }
}

arma::mat Strengths::block(const arma::uvec& rows, const arma::uvec& columns) const {
    arma::mat strengths = couplings_->block(rows, columns);
    for (std::size_t j = 0; j < columns.n_elem; ++j) {
        double* own = strengths.colptr(j);
        const std::size_t column = columns[j];
        for (std::size_t i = 0; i < rows.n_elem; ++i) {
            if (rows[i] == column) {
                own[i] = 0.0;
            } else if (!roots_.empty()) {
                // Subtracting from zero keeps an absent edge at +0.
                own[i] = 0.0 - (own[i] / (roots_[rows[i]] * roots_[column]));
            }
        }
    }
    return strengths;
}

double Strengths::at(std::size_t first, std::size_t second) const {
    return block(index_range(first, 1), index_range(second, 1))[0];
}

std::vector<Edge> Strengths::strongest(std::size_t limit, const Context& context) const {
    return strongest_pairs(couplings_->size(), limit, std::bind_front(&Strengths::block, this),
                           context);
}

std::vector<Edge>
strongest_pairs(std::size_t width, std::size_t limit,
                const std::function<arma::mat(const arma::uvec&, const arma::uvec&)>& block,
                const Context& context) {
    Leaders leaders(limit);
    context.parallel_for(stripe_count(width), [&](std::size_t stripe) {
        context.check_cancelled();
        for (const Tile& tile : tiles_of_stripe(width, stripe)) {
            const arma::mat strengths = block(tile.rows, tile.columns);
            const std::optional<Edge> last = leaders.last();
            std::vector<Edge> edges;
            for (std::size_t j = 0; j < strengths.n_cols; ++j) {
                for (std::size_t i = 0, end = tile.rows_before(j); i < end; ++i) {
                    const Edge edge{tile.rows[i], tile.columns[j], strengths.at(i, j)};
                    if (!last || comes_first(edge, *last)) {
                        edges.push_back(edge);
                    }
                }
            }
            leaders.add(edges);
        }
    });
    return std::move(leaders).in_order();
}

arma::mat strengths_of(const Fit& fit) {
    // This also asks the memory guard.
    const arma::uvec all = index_range(0, fit.state->as<Couplings>().couplings().n_cols);
    return Strengths(fit).block(all, all);
}

void sort_by_strength(std::vector<Edge>& edges) {
    std::ranges::sort(edges, comes_first);
}

} // namespace ebmlab::network
