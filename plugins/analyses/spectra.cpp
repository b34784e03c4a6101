#include "common/spectra/subsamples.hpp"

#include <ebmlab/capabilities/couplings.hpp>

namespace ebmlab {
namespace {

arma::vec descending(const Moments& moments) {
    return arma::sort(moments.form().eigenvalues(), "descend");
}

/// The model's own spectrum, or else the one that it was trained towards. Empty if that is raw.
arma::vec cleaned_spectrum(const Fit& fit) {
    if (const auto* model = fit.state->find<ModelMoments>()) {
        return descending(*model->moments());
    }
    return fit.objective->has_raw_moments() ? arma::vec{} : descending(fit.objective->moments());
}

class Spectra final : public RunAnalysis {
public:
    static void describe(Spec<Spectra>& spec) {
        spec.summary("The covariance's eigenvalues in the data and in the fitted model, with the "
                     "population's when it is known.");
    }

    [[nodiscard]] Findings analyse(const RunView& run, Context& /*context*/) const override {
        const Fit& fit = run.fit;
        const arma::vec raw = descending(*fit.train().moments());
        const arma::vec cleaned = cleaned_spectrum(fit);
        const arma::vec population = fit.truth && fit.truth->population
                                         ? descending(*fit.truth->population->moments())
                                         : arma::vec{};

        Table table({"mode", "raw", "cleaned", "population"});
        for (std::size_t k = 0; k < raw.n_elem; ++k) {
            const auto cell = [k](const arma::vec& values) {
                return values.empty() ? Cell{} : Cell{values[k]};
            };
            table.add_row({k + 1, raw[k], cell(cleaned), cell(population)});
        }

        Panel panel = spectra::ranked_panel();
        // The few modes of a wide table would crowd into one corner.
        panel.x.log = fit.train().is_wide();
        panel.series.push_back(spectra::ranked_series(raw, "in the data", Style::points, 0));
        std::string caption = "Each mode is an independent pattern of joint variation. Few samples "
                              "make the weak modes look weaker than they are, and the couplings "
                              "depend on those most.";
        if (!cleaned.empty()) {
            panel.series.push_back(spectra::ranked_series(
                cleaned, fmt::format("fitted by {}", run.estimator), Style::lines, 1));
            caption += " Where the line leaves the points, the fit has corrected the data.";
        }
        if (!population.empty()) {
            panel.series.push_back(
                spectra::ranked_series(population, "population", Style::dashed, -1));
        }
        if (const std::size_t zeros = arma::accu(raw <= 0.0); zeros > 0) {
            caption +=
                fmt::format(" Modes without any variance in the data ({}) have no point.", zeros);
        }
        return {.tables = {{.table = std::move(table)}},
                .figures = {{.name = "spectra",
                             .title = "Raw and cleaned spectrum",
                             .caption = std::move(caption),
                             .panels = {std::move(panel)}}}};
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Spectra, "spectra");
