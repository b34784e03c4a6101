#include "descent/batches.hpp"

namespace ebmlab::toolkit {
namespace {

/// Empty unless every value is a small whole number.
std::vector<std::int8_t> as_bytes(const arma::mat& rows) {
    const auto fits = [](double value) {
        return std::abs(value) <= 127.0 && value == static_cast<int>(value);
    };
    if (!std::ranges::all_of(rows, fits)) {
        return {};
    }
    std::vector<std::int8_t> bytes(rows.n_elem);
    std::ranges::transform(rows, bytes.begin(),
                           [](double value) { return static_cast<std::int8_t>(value); });
    return bytes;
}

} // namespace

Batches::Batches(const arma::mat& rows, std::size_t size, Random random)
    : rows_(rows), bytes_(size < rows.n_rows ? as_bytes(rows) : std::vector<std::int8_t>()),
      size_(size), random_(random) {}

const arma::mat& Batches::at(std::size_t number, Context& context) {
    if (size_ >= rows_.n_rows) {
        return rows_;
    }
    const std::size_t per_pass = rows_.n_rows / size_;
    if (pass_ != number / per_pass) {
        pass_ = number / per_pass;
        order_ = random_.fork(*pass_).permutation(rows_.n_rows);
    }
    // In ascending order, each column of the data is read in one direction.
    chosen_ = arma::sort(order_.subvec((number % per_pass) * size_, arma::size(size_, 1)));
    batch_.set_size(size_, rows_.n_cols);
    constexpr std::size_t entries_per_task = 16384;
    const std::size_t columns = (entries_per_task + size_ - 1) / size_;
    context.parallel_for((rows_.n_cols + columns - 1) / columns, [&](std::size_t task) {
        const std::size_t end = std::min<std::size_t>((task + 1) * columns, rows_.n_cols);
        for (std::size_t column = task * columns; column < end; ++column) {
            const auto gather = [&](const auto* source) {
                std::transform(chosen_.begin(), chosen_.end(), batch_.colptr(column),
                               [source](arma::uword row) { return source[row]; });
            };
            if (bytes_.empty()) {
                gather(rows_.colptr(column));
            } else {
                gather(&bytes_[column * rows_.n_rows]);
            }
        }
    });
    return batch_;
}

} // namespace ebmlab::toolkit
