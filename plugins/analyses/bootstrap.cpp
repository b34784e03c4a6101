#include "common/network/resample.hpp"
#include "common/network/strengths.hpp"

#include <ebmlab/analysis.hpp>
#include <ebmlab/capabilities/couplings.hpp>

namespace ebmlab {
namespace {

using network::Edge;

/// The value at rank p (n + 1) among n sorted ones, which a new value falls below with chance p.
double percentile(const arma::vec& sorted, double probability) {
    const auto count = static_cast<double>(sorted.n_elem);
    const double place = std::clamp((probability * (count + 1.0)) - 1.0, 0.0, count - 1.0);
    const auto below = static_cast<std::size_t>(place);
    const std::size_t above = std::min<std::size_t>(below + 1, sorted.n_elem - 1);
    return std::lerp(sorted[below], sorted[above], place - std::floor(place));
}

/// For each pair, the count of its rarest outcome. A resample holds no outcome that the rows lack,
/// so with a rare one all refits agree on a value that other rows would not give.
arma::mat rarest_outcomes(const Samples& samples) {
    const arma::mat& rows = samples.rows(samples.features());
    const arma::uchar_mat& observed = samples.sampling().observed;
    arma::mat usual(arma::size(rows));
    arma::mat unusual(arma::size(rows));
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        std::vector<std::size_t> shown;
        std::vector<double> cells;
        for (std::size_t row = 0; row < rows.n_rows; ++row) {
            if (observed.empty() || observed.at(row, column) != 0) {
                shown.push_back(row);
                cells.push_back(rows.at(row, column));
            }
        }
        std::sort(cells.begin(), cells.end());
        for (const std::size_t row : shown) {
            (rows.at(row, column) == cells[cells.size() / 2] ? usual : unusual).at(row, column) = 1;
        }
    }
    const arma::mat mixed = unusual.t() * usual;
    const arma::mat neither = usual.t() * usual;
    arma::mat rarest = unusual.t() * unusual;
    for (std::size_t j = 0; j < rarest.n_cols; ++j) {
        for (std::size_t i = 0; i < rarest.n_rows; ++i) {
            double& both = rarest.at(i, j);
            const double one_only = std::min(mixed.at(i, j), mixed.at(j, i));
            both = samples.variables().domain == Domain::binary
                       ? std::min({both, one_only, neither.at(i, j)})
                       : both + one_only;
            both *= samples.sampling().effective_fraction;
        }
    }
    return rarest;
}

/// The first rows of the table as points with their intervals, the strongest on top.
Panel interval_panel(const Table& table, const network::Measure& measure) {
    const std::size_t shown = std::min<std::size_t>(table.size(), 30);
    const auto top = [&](std::string_view column) -> arma::vec {
        return table.numbers(column).head(shown);
    };
    Panel panel{.x = {.label = measure.label}};
    for (std::size_t row = shown; row-- > 0;) {
        panel.y.categories.push_back(fmt::format("{} – {}", table.at(row, "variable_1").text(),
                                                 table.at(row, "variable_2").text()));
    }
    const auto last = static_cast<double>(shown) - 1.0;
    panel.series = {
        {.style = Style::dashed, .x = {0, 0}, .y = {-0.5, last + 0.5}, .color = -1, .weight = 0.5},
        {.style = Style::points,
         .x = top(measure.column),
         .y = arma::regspace(last, 0.0),
         .low = top("low"),
         .high = top("high")}};
    return panel;
}

class Bootstrap final : public RunAnalysis {
public:
    static void describe(Spec<Bootstrap>& spec) {
        spec.summary("Gives each edge a percentile interval, by refitting to resampled rows, "
                     "groups or blocks of time. It adds them to edges.csv, if that is written.");
        spec.cite("Efron, Bootstrap methods: another look at the jackknife, Annals of Statistics "
                  "7, 1 (1979)");
        spec.param("resamples", &Bootstrap::resamples_, "How many times to refit.")
            .at_least(20)
            .at_most(1e6);
        spec.param("level", &Bootstrap::level_, "The share of refits inside an interval.")
            .above(0.0)
            .below(1.0);
        spec.param("block", &Bootstrap::block_,
                   "How many consecutive rows or groups are drawn together. By default 1, or the "
                   "cube root of their number when they are in time order.")
            .at_least(1);
        spec.param("limit", &Bootstrap::limit_,
                   "The most pairs to follow, strongest first. Unless given, all pairs of up to "
                   "1000 variables, and of more 20,000.")
            .at_least(1);
        spec.needs<Couplings>().accepts(RowFeatures::weights | RowFeatures::gaps);
    }

    [[nodiscard]] Findings analyse(const RunView& run, Context& context) const override {
        std::vector<Edge> edges = network::Strengths(run.fit).strongest(
            limit_.value_or(network::usual_limit(run.fit.train().width())), context);
        if (edges.empty()) {
            throw Skipped("a single variable has no edges");
        }
        keep_supported(edges, run.fit.given(), context);
        const network::Resampler resampler(run.raw, block_);
        check_size(resampler, run.fit.train(), context);
        const arma::fmat refits = refit_edges(run, resampler, edges, context);

        const network::Measure measure = network::measure_of(run.fit);
        Table table = intervals(edges, refits, run.fit.train().variables().names, measure.column);
        const std::size_t clear =
            arma::accu(table.numbers("low") > 0.0) + arma::accu(table.numbers("high") < 0.0);
        const double percent = 100.0 * level_;
        const std::string method = fmt::format(
            "The model was fitted again, with the same settings, to {} resamples of the data. Each "
            "interval holds {:g}% of the refits. It shows how far an estimate would move with "
            "other samples; it is not a significance test, since a regularised estimate is pulled "
            "towards zero and no allowance is made for the number of pairs.",
            refits.n_rows, percent);

        Findings findings;
        findings.statements = {fmt::format(
            "{} of {} pairs have a {:g}% bootstrap interval that excludes zero; chance "
            "alone would give up to about {:.0f}.",
            clear, edges.size(), percent, (1.0 - level_) * static_cast<double>(edges.size()))};
        findings.figures = {{.name = "bootstrap",
                             .title = "How much the model's strongest couplings vary",
                             .caption = method,
                             .panels = {interval_panel(table, measure)}}};
        findings.tables.push_back(
            {.table = std::move(table),
             .extends = {.table = "edges",
                         .keys = {"variable_1", "variable_2"},
                         .columns = {"low", "high", "error", "share_positive", "share_negative"}}});
        return findings;
    }

private:
    static void keep_supported(std::vector<Edge>& edges, const Samples& given, Context& context) {
        if (!given.has_rows()) {
            return;
        }
        constexpr double fewest_rows = 5.0;
        const arma::mat rarest = rarest_outcomes(given);
        const std::size_t rare = std::erase_if(
            edges, [&](const Edge& edge) { return rarest(edge.first, edge.second) < fewest_rows; });
        const std::string reason = "one of their outcomes has fewer than five independent rows";
        if (edges.empty()) {
            throw Skipped("resampling says nothing about any pair, as " + reason);
        }
        if (rare > 0) {
            context.notice(fmt::format("{} pairs have no bootstrap interval: {}.", rare, reason));
        }
    }

    static void check_size(const network::Resampler& resampler, const Samples& train,
                           Context& context) {
        constexpr std::size_t fewest_blocks = 5;
        if (resampler.units() < fewest_blocks * resampler.block()) {
            throw Skipped(fmt::format("resampling needs at least {} rows or groups in blocks of "
                                      "{}, and there are {}",
                                      fewest_blocks * resampler.block(), resampler.block(),
                                      resampler.units()));
        }
        if (train.degrees_of_freedom() < 5.0 * static_cast<double>(train.width())) {
            context.warn("With fewer than five independent rows per variable the bootstrap "
                         "intervals are rough: a resample holds only about 63% of the rows.");
        }
    }

    /// One row for each refit that succeeded, and one column for each edge.
    arma::fmat refit_edges(const RunView& run, const network::Resampler& resampler,
                           const std::vector<Edge>& edges, Context& context) const {
        context.require_memory(2.0 * sizeof(float) * static_cast<double>(resamples_) *
                                   static_cast<double>(edges.size()),
                               "the bootstrap's refits (lower `resamples` or `limit`)");
        arma::fmat refits(resamples_, edges.size());
        std::vector<std::string> refusals(resamples_);
        const Random random = context.random("bootstrap");
        context.parallel_for(resamples_, [&](std::size_t index) {
            context.check_cancelled();
            try {
                const Fit refit = run.refit(resampler.draw(random.fork(index)), index);
                const network::Strengths strengths(refit);
                if (refit.train().width() != run.fit.train().width()) {
                    throw Skipped("a variable was dropped");
                }
                for (std::size_t e = 0; e < edges.size(); ++e) {
                    refits(index, e) =
                        static_cast<float>(strengths.at(edges[e].first, edges[e].second));
                }
            } catch (const Skipped& reason) {
                refusals[index] = reason.what();
                refits(index, 0) = arma::fdatum::nan;
            }
        });

        const arma::uvec failed = arma::find_nonfinite(refits.col(0));
        if (!failed.empty()) {
            const std::string text = fmt::format("{} of {} resamples could not be fitted ({})",
                                                 failed.n_elem, resamples_, refusals[failed[0]]);
            if (10 * failed.n_elem > resamples_) {
                throw Skipped(text);
            }
            context.warn(text + ", so the bootstrap intervals may be too narrow.");
            refits.shed_rows(failed);
        }
        return refits;
    }

    [[nodiscard]] Table intervals(const std::vector<Edge>& edges, const arma::fmat& refits,
                                  const std::vector<std::string>& names,
                                  const std::string& column) const {
        Table table({"variable_1", "variable_2", column, "low", "high", "error", "share_positive",
                     "share_negative"});
        const double tail = (1.0 - level_) / 2;
        const auto count = static_cast<double>(refits.n_rows);
        for (std::size_t e = 0; e < edges.size(); ++e) {
            arma::vec values = arma::conv_to<arma::vec>::from(refits.col(e));
            std::sort(values.begin(), values.end());
            const auto [first_zero, first_positive] =
                std::equal_range(values.begin(), values.end(), 0.0);
            table.add_row({names[edges[e].first], names[edges[e].second], edges[e].strength,
                           percentile(values, tail), percentile(values, 1.0 - tail),
                           arma::stddev(values),
                           static_cast<double>(values.end() - first_positive) / count,
                           static_cast<double>(first_zero - values.begin()) / count});
        }
        return table;
    }

    std::size_t resamples_ = 200;
    double level_ = 0.95;
    std::optional<std::size_t> block_;
    std::optional<std::size_t> limit_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Bootstrap, "bootstrap");
