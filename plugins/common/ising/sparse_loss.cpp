#include "common/ising/sparse_loss.hpp"

#include "common/ising/bit_rows.hpp"
#include "common/ising/conditionals.hpp"

namespace ebmlab::ising {
namespace {

arma::vec usual_spins(arma::vec centre) {
    return centre.transform([](double mean) { return mean > 0.0 ? 1.0 : -1.0; });
}

/// For each distinct row, how many of its spins are unusual.
arma::uvec unusual_counts(const Samples& samples, const arma::uvec& columns,
                          const arma::vec& usual) {
    const arma::mat& rows = samples.rows(RowFeatures::weights);
    const arma::uvec& indices = distinct_rows(samples).indices;
    arma::uvec counts(indices.n_elem);
    for (std::size_t i = 0; i < columns.n_elem; ++i) {
        for (std::size_t k = 0; k < indices.n_elem; ++k) {
            counts[k] += rows.at(indices[k], columns[i]) * usual[i] < 0.0 ? 1 : 0;
        }
    }
    return counts;
}

} // namespace

bool SparseLoss::suits(const Samples& samples, const arma::uvec& columns, const arma::vec& centre) {
    // Lists reach for couplings in any order, so those must stay in a near cache.
    constexpr std::size_t widest = 256;
    if (columns.empty() || columns.n_elem > widest) {
        return false;
    }
    const arma::uvec counts = unusual_counts(samples, columns, usual_spins(centre));
    return 5 * arma::accu(counts) < counts.n_elem * columns.n_elem;
}

SparseLoss::SparseLoss(const Samples& samples, const arma::uvec& columns, const arma::vec& centre)
    : centre_(centre), usual_(usual_spins(centre)) {
    constexpr std::size_t rows_per_block = 512;
    const arma::mat& rows = samples.rows(RowFeatures::weights);
    const DistinctRows& distinct = distinct_rows(samples);
    const arma::uvec counts = unusual_counts(samples, columns, usual_);
    for (std::size_t first = 0; first < counts.n_elem; first += rows_per_block) {
        const std::size_t end = std::min<std::size_t>(first + rows_per_block, counts.n_elem);
        // Lists of one length in a row let the processor foresee where each ends.
        const arma::uvec order = first + arma::stable_sort_index(counts.subvec(first, end - 1));
        Block& block = blocks_.emplace_back();
        for (const arma::uword k : order) {
            for (std::size_t i = 0; i < columns.n_elem; ++i) {
                if (rows.at(distinct.indices[k], columns[i]) * usual_[i] < 0.0) {
                    block.listed.push_back(static_cast<std::uint16_t>(i));
                }
            }
            block.ends.push_back(static_cast<std::uint32_t>(block.listed.size()));
            block.weights.push_back(static_cast<float>(distinct.weights[k]));
        }
    }
}

LossValue SparseLoss::at(const arma::mat& couplings, const arma::vec& biases,
                         Context& context) const {
    const std::size_t width = biases.n_elem;
    const std::size_t stride =
        (width + conditional_padding - 1) / conditional_padding * conditional_padding;
    const auto padded = [stride](const arma::mat& values) {
        auto result = arma::conv_to<arma::fmat>::from(values);
        result.resize(stride, result.n_cols);
        return result;
    };
    const arma::vec flips = -2.0 * usual_;
    const arma::fmat spins = padded(usual_);
    const arma::fmat fields = padded(biases + (couplings * (usual_ - centre_)));
    const arma::fmat changes = padded(couplings * arma::diagmat(flips));
    const UsualRow usual{width, stride, spins.memptr(), fields.memptr(), changes.memptr()};

    constexpr std::size_t most_parts = 8;
    const std::size_t parts = std::min(most_parts, (blocks_.size() + 1) / 2);
    arma::vec values(parts);
    std::vector<arma::mat> sums(parts, arma::mat(stride, width + 1));
    context.parallel_for(parts, [&](std::size_t part) {
        arma::fmat residuals;
        for (std::size_t index = part; index < blocks_.size(); index += parts) {
            const auto& [listed, ends, weights] = blocks_[index];
            residuals.zeros(stride, width + 1);
            values[part] += listed_loss({listed.data(), ends.data(), weights.data(), ends.size()},
                                        usual, residuals.memptr());
            std::ranges::transform(sums[part], residuals, sums[part].begin(), std::plus());
        }
    });
    for (std::size_t part = 1; part < parts; ++part) {
        sums.front() += sums[part];
    }
    const arma::vec by_bias = sums.front().col(width).head(width);
    const arma::mat products =
        (sums.front().submat(0, 0, arma::size(width, width)) * arma::diagmat(flips)) +
        (by_bias * (usual_ - centre_).t());
    return {.value = arma::accu(values), .by_pair = products + products.t(), .by_bias = by_bias};
}

} // namespace ebmlab::ising
