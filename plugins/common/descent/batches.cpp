#include "common/descent/batches.hpp"

namespace ebmlab::descent {

Batches::Batches(const arma::mat& rows, std::size_t size, Random random)
    : rows_(rows), size_(size), random_(random) {}

const arma::mat& Batches::at(std::size_t number) {
    if (size_ >= rows_.n_rows) {
        return rows_;
    }
    const std::size_t per_pass = rows_.n_rows / size_;
    if (pass_ != number / per_pass) {
        pass_ = number / per_pass;
        order_ = random_.fork(*pass_).permutation(rows_.n_rows);
    }
    // In ascending order, each column of the data is read in one direction.
    const arma::uvec chosen =
        arma::sort(order_.subvec((number % per_pass) * size_, arma::size(size_, 1)));
    batch_.set_size(size_, rows_.n_cols);
    for (std::size_t column = 0; column < rows_.n_cols; ++column) {
        const double* source = rows_.colptr(column);
        std::transform(chosen.begin(), chosen.end(), batch_.colptr(column),
                       [source](arma::uword row) { return source[row]; });
    }
    return batch_;
}

} // namespace ebmlab::descent
