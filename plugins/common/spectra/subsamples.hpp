#pragma once

#include <ebmlab/analysis.hpp>

namespace ebmlab::spectra {

/// The best knowledge of the true covariance: the population's if known, else that of all rows.
struct Reference {
    SharedSamples samples;
    std::string label;

    static Reference of(const DataView& data);
};

/// Nested random subsets of the training rows, ascending in size. Without `sizes` they shrink by
/// factors of four. Sizes beyond the data are left out with a notice.
std::vector<SharedSamples> subsamples(const DataView& data, std::vector<std::size_t> sizes,
                                      Context& context);

/// Up to `count` distinct ranks from 1 to `width`, evenly spaced on a logarithmic scale.
std::vector<std::size_t> spread_ranks(std::size_t width, std::size_t count);

/// Throws InputError for a rank beyond `width`, naming the parameter `modes`.
void require_ranks(const std::vector<std::size_t>& ranks, std::size_t width);

/// The positive eigenvalues against their rank, largest first, for a logarithmic axis.
Series ranked_series(const arma::vec& descending, std::string label, Style style, int color);

/// Empty axes for ranked_series().
Panel ranked_panel();

} // namespace ebmlab::spectra
