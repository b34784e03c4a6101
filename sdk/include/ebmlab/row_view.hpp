#pragma once

#include <ebmlab/spectrum.hpp>

#include <functional>

namespace ebmlab {

/// Some rows and columns of a shared matrix, perhaps in other units. So folds and standardised rows
/// take no memory of their own, for a plugin that reads them a column or a block at a time.
class RowView {
public:
    explicit RowView(SharedMatrix cells);

    [[nodiscard]] std::size_t height() const { return rows_ ? rows_->n_elem : cells_->n_rows; }
    [[nodiscard]] std::size_t width() const { return columns_ ? columns_->n_elem : cells_->n_cols; }

    [[nodiscard]] arma::vec column(std::size_t index) const;
    /// `count` rows from `first` on.
    [[nodiscard]] arma::mat block(std::size_t first, std::size_t count) const;
    /// Gives `visit` all rows in order, a thousand or so at a time, with the index of the first.
    void for_each_block(const std::function<void(std::size_t, arma::mat&)>& visit) const;
    /// The shared matrix if this is all of it, and otherwise a new one.
    [[nodiscard]] SharedMatrix matrix() const;
    [[nodiscard]] bool has_nan() const;

    /// Indices may repeat. Throws std::out_of_range for one that is too large.
    [[nodiscard]] RowView of_rows(const arma::uvec& indices) const;
    [[nodiscard]] RowView of_columns(const arma::uvec& indices) const;
    /// Each column less its shift, over its scale.
    [[nodiscard]] RowView rescaled(const arma::vec& shift, const arma::vec& scale) const;
    /// Each row moved away from `centre` by its own factor.
    [[nodiscard]] RowView stretched(const arma::vec& centre, const arma::vec& factors) const;

private:
    struct Stretch {
        arma::vec centre;
        arma::vec factors;
    };

    void copy(std::size_t column, std::size_t first, std::size_t count, double* into) const;

    SharedMatrix cells_;
    /// Null for all of them.
    std::shared_ptr<const arma::uvec> rows_;
    std::shared_ptr<const arma::uvec> columns_;
    /// A shift and a scale in each of its columns, or null.
    SharedMatrix units_;
    /// It follows the change of units.
    std::shared_ptr<const Stretch> stretch_;
};

} // namespace ebmlab
