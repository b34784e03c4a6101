#include "common/gaussian/block_diagonal.hpp"

#include <ebmlab/detail/memory_guard.hpp>

namespace ebmlab::gaussian {

BlockDiagonal::BlockDiagonal(std::size_t size, std::vector<DiagonalBlock> blocks)
    : Symmetric(size), blocks_(std::move(blocks)), block_of_(size, blocks_.size()),
      place_of_(size) {
    bool is_sound = true;
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        const auto& [variables, entries] = blocks_[index];
        is_sound = is_sound && entries.n_rows == variables.n_elem && entries.is_square();
        for (std::size_t place = 0; is_sound && place < variables.n_elem; ++place) {
            const std::size_t variable = variables[place];
            is_sound = variable < size && block_of_[variable] == blocks_.size();
            if (is_sound) {
                block_of_[variable] = index;
                place_of_[variable] = place;
            }
        }
    }
    if (!is_sound || std::ranges::count(block_of_, blocks_.size()) > 0) {
        throw std::domain_error("the blocks do not hold each variable once");
    }
}

std::shared_ptr<const BlockDiagonal>
BlockDiagonal::with_each(const std::function<arma::mat(const arma::mat&)>& change) const {
    std::vector<DiagonalBlock> changed;
    changed.reserve(blocks_.size());
    for (const auto& [variables, entries] : blocks_) {
        changed.push_back({.variables = variables, .entries = change(entries)});
    }
    return std::make_shared<const BlockDiagonal>(size(), std::move(changed));
}

arma::vec BlockDiagonal::diagonal() const {
    arma::vec own(size());
    for (std::size_t i = 0; i < size(); ++i) {
        own[i] = blocks_[block_of_[i]].entries.at(place_of_[i], place_of_[i]);
    }
    return own;
}

arma::mat BlockDiagonal::block(const arma::uvec& rows, const arma::uvec& columns) const {
    arma::mat part(rows.n_elem, columns.n_elem, arma::fill::zeros);
    for (std::size_t j = 0; j < columns.n_elem; ++j) {
        const std::size_t own = block_of_.at(columns[j]);
        const double* entries = blocks_[own].entries.colptr(place_of_[columns[j]]);
        for (std::size_t i = 0; i < rows.n_elem; ++i) {
            if (block_of_.at(rows[i]) == own) {
                part.at(i, j) = entries[place_of_[rows[i]]];
            }
        }
    }
    return part;
}

arma::mat BlockDiagonal::times(const arma::mat& rows) const {
    arma::mat product(rows.n_rows, size(), arma::fill::none);
    for (const auto& [variables, entries] : blocks_) {
        product.cols(variables) = arma::mat(rows.cols(variables)) * entries;
    }
    return product;
}

arma::vec BlockDiagonal::eigenvalues() const {
    arma::vec values(size());
    for (const auto& [variables, entries] : blocks_) {
        values.elem(variables) = arma::eig_sym(entries);
    }
    return values;
}

SharedMatrix BlockDiagonal::make_dense() const {
    detail::require_room_for_matrix(size());
    return share(block(index_range(0, size()), index_range(0, size())));
}

Inferred infer_gaps(arma::mat offsets, const arma::uchar_mat& observed,
                    const BlockDiagonal& precision, Random* random) {
    const arma::vec zeros(offsets.n_rows);
    Inferred all{.offsets = std::move(offsets),
                 .counts = zeros,
                 .distances = zeros,
                 .log_determinants = zeros};
    all.noise.zeros(random != nullptr ? zeros.n_elem : 0, precision.size());
    for (const auto& [variables, entries] : precision.blocks()) {
        const Inferred own =
            infer_gaps(all.offsets.cols(variables),
                       observed.empty() ? observed : arma::uchar_mat(observed.cols(variables)),
                       entries, {}, random);
        all.offsets.cols(variables) = own.offsets;
        all.counts += own.counts;
        all.distances += own.distances;
        all.log_determinants += own.log_determinants;
        if (random != nullptr) {
            all.noise.cols(variables) = own.noise;
        }
    }
    return all;
}

} // namespace ebmlab::gaussian
