#include "common/ising/bit_rows.hpp"

#include "common/potts/codes.hpp"

#include <climits>
#include <string_view>
#include <unordered_map>

namespace ebmlab::ising {
namespace {

constexpr std::size_t word_bits = 64;

/// Where the instruction cannot be assumed, std::popcount is a call, and several times slower.
constexpr unsigned count_ones(std::uint64_t word) {
    word -= (word >> 1U) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2U) & 0x3333333333333333U);
    word = (word + (word >> 4U)) & 0x0F0F0F0F0F0F0F0FU;
    return static_cast<unsigned>((word * 0x0101010101010101U) >> 56U);
}

DistinctRows find_distinct(const arma::mat& rows, const arma::vec& weights) {
    const std::size_t bytes = (rows.n_cols + CHAR_BIT - 1) / CHAR_BIT;
    std::vector<unsigned char> packed(rows.n_rows * bytes);
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        for (std::size_t row = 0; row < rows.n_rows; ++row) {
            packed[(row * bytes) + (column / CHAR_BIT)] |=
                static_cast<unsigned>(rows.at(row, column) > 0.0) << (column % CHAR_BIT);
        }
    }
    std::unordered_map<std::string_view, std::size_t> positions;
    std::vector<arma::uword> indices;
    std::vector<double> counts;
    for (std::size_t row = 0; row < rows.n_rows; ++row) {
        const std::string_view key(reinterpret_cast<const char*>(&packed[row * bytes]), bytes);
        const auto [entry, is_new] = positions.try_emplace(key, indices.size());
        if (is_new) {
            indices.push_back(row);
            counts.push_back(0.0);
        }
        counts[entry->second] += weights.empty() ? 1.0 : weights[row];
    }
    return {.indices = arma::uvec(indices),
            .weights = arma::vec(counts) / static_cast<double>(rows.n_rows)};
}

} // namespace

const DistinctRows& distinct_rows(const Samples& samples) {
    return samples.memo().get<DistinctRows>("", [&] {
        return find_distinct(samples.rows(RowFeatures::weights), samples.sampling().weights);
    });
}

arma::mat indicator_spins(const arma::mat& rows, const Levels& levels) {
    constexpr std::size_t most_cells = 8'000'000;
    const std::size_t count = std::min<std::size_t>(
        rows.n_rows, std::max<std::size_t>(most_cells / levels.slots(), 1000));
    arma::uvec chosen(count);
    for (std::size_t k = 0; k < count; ++k) {
        chosen[k] = k * rows.n_rows / count;
    }
    return potts::indicators(rows.rows(chosen), levels, 1.0, -1.0);
}

BitRows::BitRows(const arma::mat& rows)
    : count_(rows.n_rows), words_((rows.n_cols + word_bits - 1) / word_bits),
      bits_(words_ * count_) {
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        for (std::size_t row = 0; row < count_; ++row) {
            bits_[(row * words_) + (column / word_bits)] |=
                static_cast<std::uint64_t>(rows.at(row, column) > 0.0) << (column % word_bits);
        }
    }
}

double BitRows::project(std::size_t row, const arma::vec& direction) const {
    double sum = 0.0;
    for (std::size_t column = 0; column < direction.n_elem; ++column) {
        const auto bit =
            (bits_[(row * words_) + (column / word_bits)] >> (column % word_bits)) & 1U;
        sum += ((2.0 * static_cast<double>(bit)) - 1.0) * direction[column];
    }
    return sum;
}

int BitRows::differences(std::size_t row, const BitRows& others, std::size_t other) const {
    unsigned count = 0;
    for (std::size_t word = 0; word < words_; ++word) {
        count += count_ones(bits_[(row * words_) + word] ^ others.bits_[(other * words_) + word]);
    }
    return static_cast<int>(count);
}

BitColumns::BitColumns(const arma::mat& rows)
    : count_(rows.n_rows), words_((count_ + word_bits - 1) / word_bits),
      bits_(words_ * rows.n_cols) {
    for (std::size_t column = 0; column < rows.n_cols; ++column) {
        for (std::size_t row = 0; row < count_; ++row) {
            bits_[(column * words_) + (row / word_bits)] |=
                static_cast<std::uint64_t>(rows.at(row, column) < 0.0) << (row % word_bits);
        }
    }
}

double BitColumns::triple_product(std::size_t i, std::size_t j, std::size_t k) const {
    std::size_t negative = 0;
    for (std::size_t word = 0; word < words_; ++word) {
        negative += count_ones(bits_[(i * words_) + word] ^ bits_[(j * words_) + word] ^
                               bits_[(k * words_) + word]);
    }
    return 1.0 - (2.0 * static_cast<double>(negative) / static_cast<double>(count_));
}

} // namespace ebmlab::ising
