#include "common/gaussian/mode_fit.hpp"
#include "common/gaussian/paper.hpp"
#include "common/spectra/subsamples.hpp"

namespace ebmlab {
namespace {

class ModeFits final : public DataAnalysis, public gaussian::ModeFitOptions {
public:
    static void describe(Spec<ModeFits>& spec) {
        spec.summary("The fits behind polynomial_fit: each eigenvalue against the size of a "
                     "subsample, and its extrapolation to infinitely many rows.");
        spec.cite(fmt::format("{}, Eq. 55", gaussian::overfitting_paper));
        gaussian::describe_mode_fit(spec);
        spec.param("modes", &ModeFits::modes_,
                   "The ranks of the eigenvalues to draw, 1 being the largest; by default six, "
                   "evenly spread. The table holds all.")
            .at_least(1);
    }

    [[nodiscard]] Findings analyse(const DataView& data, Context& context) const override {
        const std::size_t width = data.train->width();
        spectra::require_ranks(modes_, width);
        const gaussian::ModeFit fit = gaussian::fit_modes(*data.train, *this, context);
        const arma::vec population = data.truth && data.truth->population
                                         ? data.truth->population->moments()->spectrum().values
                                         : arma::vec{};

        Table table({"mode", "samples", "eigenvalue", "fitted", "limit", "population"});
        for (std::size_t rank = 1; rank <= width; ++rank) {
            const std::size_t mode = width - rank;
            for (std::size_t k = 0; k < fit.sizes.n_elem; ++k) {
                const double bias = fit.amplitudes[mode] / std::pow(fit.sizes[k], fit.exponent);
                table.add_row({rank, fit.sizes[k], fit.eigenvalues(mode, k),
                               fit.limits[mode] + bias, fit.limits[mode],
                               population.empty() ? Cell{} : Cell{population[mode]}});
            }
        }
        return {.tables = {{.table = std::move(table)}},
                .figures = {{.name = "mode_fits",
                             .title = "Eigenvalues extrapolated to infinitely many samples",
                             .caption = "Points are mean eigenvalues of subsamples of m rows; the "
                                        "leftmost use the most rows. Each dashed fit meets the "
                                        "left edge at its estimate of the population's eigenvalue.",
                             .panels = {draw(fit, population)}}}};
    }

private:
    [[nodiscard]] Panel draw(const gaussian::ModeFit& fit, const arma::vec& population) const {
        const std::size_t width = fit.limits.n_elem;
        std::set<std::size_t> ranks(modes_.begin(), modes_.end());
        for (std::size_t k = 0; modes_.empty() && k < 6; ++k) {
            ranks.insert(1 + (((2 * k) + 1) * width / 12));
        }
        const arma::vec x = arma::pow(fit.sizes, -fit.exponent);
        const arma::vec ends{0.0, x.max()};
        Panel panel{
            .x = {.label = fit.exponent == 1.0 ? "1 / m" : fmt::format("1 / m^{}", fit.exponent)},
            .y = {.label = "eigenvalue"}};
        std::vector<double> true_values;
        int color = 0;
        for (const std::size_t rank : ranks) {
            const std::size_t mode = width - rank;
            panel.series.push_back({.label = fmt::format("mode {}", rank),
                                    .style = Style::points,
                                    .x = x,
                                    .y = fit.eigenvalues.row(mode).t(),
                                    .color = color});
            panel.series.push_back({.style = Style::dashed,
                                    .x = ends,
                                    .y = fit.limits[mode] + (fit.amplitudes[mode] * ends),
                                    .color = color++});
            if (!population.empty()) {
                true_values.push_back(population[mode]);
            }
        }
        if (!true_values.empty()) {
            panel.series.push_back({.label = "population",
                                    .style = Style::marks,
                                    .x = arma::zeros(true_values.size()),
                                    .y = true_values,
                                    .color = -1});
        }
        return panel;
    }

    std::vector<std::size_t> modes_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::ModeFits, "mode_fits");
