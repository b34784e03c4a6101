#include "common/spectra/subsamples.hpp"

namespace ebmlab {
namespace {

class EigenvectorOverlaps final : public DataAnalysis {
public:
    static void describe(Spec<EigenvectorOverlaps>& spec) {
        spec.summary("How far the eigenvectors of a subset of the rows lie within the n strongest "
                     "modes of the population, or of all rows.");
        spec.param("sizes", &EigenvectorOverlaps::sizes_,
                   "Rows in each subset; by default three sizes, a factor of four apart.")
            .at_least(2);
        spec.param("modes", &EigenvectorOverlaps::modes_,
                   "The ranks of the eigenvectors to follow, 1 being the strongest; by default "
                   "seven, spread over the spectrum.")
            .at_least(1);
    }

    [[nodiscard]] Findings analyse(const DataView& data, Context& context) const override {
        const std::size_t width = data.train->width();
        const auto modes = modes_.empty() ? spectra::spread_ranks(width, 7) : modes_;
        spectra::require_ranks(modes, width);
        const auto reference = spectra::Reference::of(data);
        const arma::mat& basis = reference.samples->moments()->spectrum().basis->vectors();

        Table table({"samples", "mode", "n", "overlap"});
        Figure figure{.name = "eigenvector_overlaps",
                      .title = "Eigenvectors against the number of samples",
                      .caption = fmt::format(
                          "The length of a subset's eigenvector within the n strongest modes of "
                          "the reference ({}). A mode that sampling leaves intact jumps from 0 to "
                          "1 at its own rank; a slow rise shows mixing with other modes.",
                          reference.label)};
        for (const SharedSamples& subset : spectra::subsamples(data, sizes_, context)) {
            const Spectrum& spectrum = subset->moments()->spectrum();
            Panel panel{.title = fmt::format("M = {}", subset->count()),
                        .x = {.label = "n", .log = true},
                        .y = {.label = "overlap", .min = 0.0, .max = 1.02}};
            int color = -1;
            for (const std::size_t mode : modes) {
                ++color;
                // Directions in the null space are arbitrary.
                if (mode > spectrum.rank()) {
                    continue;
                }
                const arma::vec cosines = basis.t() * spectrum.basis->vectors().col(width - mode);
                const arma::vec squares = arma::reverse(arma::square(cosines));
                const arma::vec overlaps = arma::sqrt(arma::cumsum(squares));
                for (std::size_t n = 1; n <= width; ++n) {
                    table.add_row({subset->count(), mode, n, overlaps[n - 1]});
                }
                panel.series.push_back({.label = fmt::format("mode {}", mode),
                                        .x = arma::regspace(1.0, static_cast<double>(width)),
                                        .y = overlaps,
                                        .color = color});
            }
            figure.panels.push_back(std::move(panel));
        }
        return {.tables = {{.table = std::move(table)}}, .figures = {std::move(figure)}};
    }

private:
    std::vector<std::size_t> sizes_;
    std::vector<std::size_t> modes_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::EigenvectorOverlaps, "eigenvector_overlaps");
