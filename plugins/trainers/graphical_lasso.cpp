#include "common/sparse/component_lasso.hpp"
#include "common/sparse/components.hpp"

#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/trainer.hpp>

#include <deque>
#include <fmt/format.h>

namespace ebmlab {
namespace {

enum class LambdaUnits : std::uint8_t { absolute, sampling_error };

struct Settings {
    double lambda = 0.1;
    LambdaUnits lambda_units = LambdaUnits::absolute;
    double tolerance = 1e-7;
    std::size_t iterations = 1000;
    std::optional<std::size_t> max_variables;
    std::optional<std::size_t> max_per_row;
    std::optional<std::size_t> max_pairs;
};

/// A constant variable gets the average.
arma::vec positive_variances(arma::vec variances, Context& context) {
    const double typical = arma::mean(variances);
    if (typical <= 0.0) {
        throw Skipped("no variable varies");
    }
    if (variances.min() <= 0.0) {
        context.notice("The graphical lasso gave constant variables the average variance and no "
                       "edges; `drop_constant` sets them aside.");
    }
    variances.transform([=](double each) { return each > 0.0 ? each : typical; });
    return variances;
}

/// The penalty on a pair is the product of their prices.
arma::vec prices_of(const arma::vec& variances, const Settings& settings) {
    arma::vec prices(variances.n_elem);
    for (std::size_t i = 0; i < prices.n_elem; ++i) {
        const double variance = variances[i];
        const double unit = settings.lambda_units == LambdaUnits::absolute ? 1.0 : variance;
        prices[i] = variance > 0.0 ? std::sqrt(settings.lambda * unit) : arma::datum::inf;
    }
    return prices;
}

void require_at_most(std::optional<std::size_t> limit, std::string_view key, std::size_t count,
                     std::string_view what) {
    if (limit && count > *limit) {
        throw Skipped(
            fmt::format("over {} {} would be slow; to wait for it, raise the trainer's `{}`",
                        *limit, what, key));
    }
}

/// The components inside small clusters, between which no edge is fitted.
std::vector<arma::uvec> components_in_clusters(const Objective& objective, const arma::vec& prices,
                                               Context& context) {
    constexpr std::size_t most_variables = 200;
    constexpr std::size_t most_pairs_per_variable = 20;
    std::vector<arma::uvec> lists;
    std::size_t pairs = 0;
    for (const arma::uvec& cluster : sparse::clusters_of(objective, most_variables, context)) {
        const sparse::Components inside = sparse::components_of(
            *Symmetric::of_matrix(share(objective.moments().form().block(cluster, cluster))),
            prices(cluster), [](const sparse::Components& /*found*/) { return false; });
        pairs += inside.links();
        require_at_most(most_pairs_per_variable * prices.n_elem, "max_per_row", pairs,
                        "pairs above the penalty");
        for (const arma::uvec& members : inside.members()) {
            lists.emplace_back(cluster(members));
        }
    }
    context.notice(
        fmt::format("So many variables are connected that the graphical lasso was fitted "
                    "within clusters of up to {} of them. For one fit of all, raise the "
                    "trainer's `max_per_row` and `max_variables`.",
                    most_variables));
    return lists;
}

std::vector<arma::uvec> affordable_components(const Objective& objective, const arma::vec& prices,
                                              const Settings& settings, Context& context) {
    const Samples& samples = objective.samples();
    const bool may_cluster = settings.max_per_row && samples.is_wide();
    const std::size_t most = std::min(
        settings.max_variables.value_or(SIZE_MAX),
        may_cluster ? std::max(most_dense_variables, *settings.max_per_row * samples.row_count())
                    : SIZE_MAX);
    const auto is_too_much = [&](const sparse::Components& found) {
        context.check_cancelled();
        return found.largest() > most || found.links() > settings.max_pairs.value_or(SIZE_MAX);
    };
    const sparse::Components found =
        sparse::components_of(objective.moments().form(), prices, is_too_much);
    if (may_cluster && is_too_much(found)) {
        return components_in_clusters(objective, prices, context);
    }
    require_at_most(most, "max_variables", found.largest(), "connected variables");
    require_at_most(settings.max_pairs, "max_pairs", found.links(), "pairs above the penalty");
    return found.members();
}

/// Solves one component after another.
class LassoRun final : public Run {
public:
    LassoRun(const Problem& problem, const Settings& settings, Context& context)
        : model_(problem.model.as<PrecisionModel>()), mean_(problem.objective.moments().mean()),
          settings_(settings) {
        const Moments& moments = problem.objective.moments();
        variances_ = positive_variances(moments.variances(), context);
        const arma::vec prices = prices_of(moments.variances(), settings);
        std::vector<arma::uvec> components =
            affordable_components(problem.objective, prices, settings, context);
        double entries = 0.0;
        for (const arma::uvec& members : components) {
            entries += work_of(members);
        }
        context.require_memory(4.0 * sizeof(double) * entries, "the graphical lasso");
        for (arma::uvec& members : components) {
            if (members.n_elem > 1) {
                total_work_ += work_of(members);
                lassos_.emplace_back(moments.form().block(members, members), prices(members),
                                     sparse::ComponentLasso::Limits{.tolerance = settings.tolerance,
                                                                    .sweeps = settings.iterations});
                members_.push_back(std::move(members));
            } else {
                singles_.push_back(members[0]);
            }
        }
    }

    Step advance(Context& /*context*/) override {
        for (; current_ < lassos_.size() && lassos_[current_].has_ended(); ++current_) {
            done_work_ += work_of(members_[current_]);
        }
        if (current_ == lassos_.size()) {
            return finish();
        }
        sparse::ComponentLasso& lasso = lassos_[current_];
        lasso.advance();
        const double share = std::clamp(std::log(lasso.last_change() + settings_.tolerance) /
                                            std::log(settings_.tolerance),
                                        0.0, 1.0);
        return {.progress = (done_work_ + (share * work_of(members_[current_]))) / total_work_};
    }

    void save(Archive& archive) const override {
        archive.put_version(2);
        for (std::size_t i = 0; i < lassos_.size(); ++i) {
            Archive own;
            lassos_[i].save(own);
            archive.put_group(fmt::format("component_{}", i), own);
        }
    }

    void restore(const Archive& archive) override {
        archive.require_version(2);
        for (std::size_t i = 0; i < lassos_.size(); ++i) {
            lassos_[i].restore(archive.group(fmt::format("component_{}", i)));
        }
    }

private:
    static double work_of(const arma::uvec& members) {
        return std::pow(static_cast<double>(members.n_elem), 2);
    }

    template <class Entries> [[nodiscard]] SharedState state_of(const Entries& entries_of) const {
        std::vector<DiagonalBlock> blocks;
        blocks.reserve(lassos_.size() + singles_.size());
        for (std::size_t i = 0; i < lassos_.size(); ++i) {
            blocks.push_back({.variables = members_[i],
                              .entries = arma::mat(std::invoke(entries_of, lassos_[i]))});
        }
        for (const std::size_t single : singles_) {
            blocks.push_back(
                {.variables = index_range(single, 1),
                 .entries = arma::mat(1, 1, arma::fill::value(1.0 / variances_[single]))});
        }
        return model_.from_blocks(mean_, std::move(blocks));
    }

    [[nodiscard]] Ending ending() const {
        std::size_t sweeps = 1;
        for (const sparse::ComponentLasso& lasso : lassos_) {
            if (!lasso.is_converged()) {
                return {.converged = false,
                        .reason = fmt::format("the covariance still moved by {:.2g} in iteration "
                                              "{}; raise `iterations` or `lambda`",
                                              lasso.last_change(), lasso.sweeps())};
            }
            sweeps = std::max(sweeps, lasso.sweeps());
        }
        return {.reason = fmt::format("converged in {} iterations at a penalty of {:.4g}", sweeps,
                                      settings_.lambda)};
    }

    [[nodiscard]] Step finish() const {
        try {
            return {.checkpoint = state_of(&sparse::ComponentLasso::precision), .ending = ending()};
        } catch (const std::domain_error&) {
            // The regressions agree on one matrix only at the optimum; W is valid all along.
            return {.checkpoint = state_of(&sparse::ComponentLasso::dense_precision),
                    .ending =
                        Ending{.converged = false,
                               .reason = "it stopped before the sparse precision was positive "
                                         "definite, and gives a dense one; raise `iterations` or "
                                         "lower `tolerance`"}};
        }
    }

    const PrecisionModel& model_;
    const arma::vec& mean_;
    Settings settings_;
    arma::vec variances_;
    /// One of each for every component of several variables.
    std::vector<arma::uvec> members_;
    std::deque<sparse::ComponentLasso> lassos_;
    std::vector<std::size_t> singles_;
    std::size_t current_ = 0;
    double done_work_ = 0.0;
    double total_work_ = 0.0;
};

class GraphicalLasso final : public Trainer, public Settings {
public:
    static void describe(Spec<GraphicalLasso>& spec) {
        spec.summary(
            "Finds a sparse precision K that maximises log det K - tr CK - lambda times the "
            "sum of |K| off the diagonal.");
        spec.cite("Friedman, Hastie and Tibshirani (2008), Sparse inverse covariance estimation "
                  "with the graphical lasso, Biostatistics 9");
        spec.param(
                "lambda", &Settings::lambda,
                "The L1 penalty on the couplings. Larger values set more of them to exactly zero.")
            .above(0.0);
        spec.choice("lambda_units", &Settings::lambda_units, {"absolute", "sampling_error"},
                    "With `sampling_error`, each pair's weight is `lambda` times sd_i sd_j "
                    "sqrt(log N / M), so that values from 0.25 to 3 suit most data.");
        spec.param("tolerance", &Settings::tolerance,
                   "Stop when no fitted correlation moves by more than this in an iteration.")
            .at_least(1e-12)
            .at_most(0.1);
        spec.param("iterations", &Settings::iterations, "The most passes over all variables.")
            .at_least(1);
        spec.param("max_variables", &Settings::max_variables,
                   "Skip the fit if covariances above the penalty connect more variables than "
                   "this, to keep a comparison quick.")
            .at_least(1);
        spec.param("max_per_row", &Settings::max_per_row,
                   "For a wide table: if over 1000 variables are connected, and more than this "
                   "many for each row, or if another limit is passed, fit within clusters of 200.")
            .at_least(1);
        spec.param("max_pairs", &Settings::max_pairs,
                   "Skip the fit if more pairs than this have a covariance above the penalty.")
            .at_least(1);
        spec.needs<PrecisionModel>().reads(Part::moments);
    }

    [[nodiscard]] std::unique_ptr<Run> start(const Problem& problem,
                                             Context& context) const override {
        const auto width = static_cast<double>(problem.objective.samples().width());
        Settings settings = static_cast<const Settings&>(*this);
        if (lambda_units == LambdaUnits::sampling_error) {
            const double count = std::max(1.0, problem.objective.samples().degrees_of_freedom());
            // A population has no noise, but the method needs some penalty.
            settings.lambda *= std::max(1e-6, std::sqrt(std::log(std::max(width, 2.0)) / count));
        }
        return std::make_unique<LassoRun>(problem, settings, context);
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GraphicalLasso, "graphical_lasso");
