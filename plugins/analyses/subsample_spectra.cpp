#include "common/spectra/subsamples.hpp"

namespace ebmlab {
namespace {

class SubsampleSpectra final : public DataAnalysis {
public:
    static void describe(Spec<SubsampleSpectra>& spec) {
        spec.summary("The covariance's eigenvalues for subsets of the rows, beside those of the "
                     "population or of all rows.");
        spec.param("sizes", &SubsampleSpectra::sizes_,
                   "Rows in each subset; by default three sizes, a factor of four apart.")
            .at_least(2);
    }

    [[nodiscard]] Findings analyse(const DataView& data, Context& context) const override {
        const auto reference = spectra::Reference::of(data);
        const arma::vec expected = arma::reverse(reference.samples->moments()->spectrum().values);

        Table table({"samples", "mode", "eigenvalue", "reference"});
        Panel panel = spectra::ranked_panel();
        int color = 0;
        for (const SharedSamples& subset : spectra::subsamples(data, sizes_, context)) {
            const arma::vec values = arma::reverse(subset->moments()->spectrum().values);
            for (std::size_t k = 0; k < values.n_elem; ++k) {
                table.add_row({subset->count(), k + 1, values[k], expected[k]});
            }
            panel.series.push_back(spectra::ranked_series(
                values, fmt::format("M = {}", subset->count()), Style::points, color++));
        }
        panel.series.push_back(spectra::ranked_series(expected, reference.label, Style::lines, -1));
        panel.x.log = true;

        return {.tables = {{.table = std::move(table)}},
                .figures = {{.name = "subsample_spectra",
                             .title = "The spectrum against the number of samples",
                             .caption = "Strong modes hardly depend on the number of rows M. Weak "
                                        "ones come out too small, and those beyond M are zero and "
                                        "are not drawn.",
                             .panels = {std::move(panel)}}}};
    }

private:
    std::vector<std::size_t> sizes_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::SubsampleSpectra, "subsample_spectra");
