#include <ebmlab/row_view.hpp>

namespace ebmlab {
namespace {

using SharedIndices = std::shared_ptr<const arma::uvec>;

/// `chosen` counts among `earlier`, which is null for all `size`.
SharedIndices narrowed(const SharedIndices& earlier, const arma::uvec& chosen, std::size_t size) {
    arma::uvec indices = chosen;
    for (arma::uword& index : indices) {
        if (index >= size) {
            throw std::out_of_range("RowView: an index is past the end");
        }
        index = earlier ? (*earlier)[index] : index;
    }
    return std::make_shared<const arma::uvec>(std::move(indices));
}

} // namespace

RowView::RowView(SharedMatrix cells) : cells_(std::move(cells)) {}

void RowView::copy(std::size_t column, std::size_t first, std::size_t count, double* into) const {
    const double* cells = cells_->colptr(columns_ ? (*columns_)[column] : column);
    if (rows_) {
        const arma::uword* rows = rows_->memptr() + first;
        for (std::size_t i = 0; i < count; ++i) {
            into[i] = cells[rows[i]];
        }
    } else {
        std::copy_n(cells + first, count, into);
    }
    if (units_) {
        const double shift = units_->at(0, column);
        const double scale = units_->at(1, column);
        for (std::size_t i = 0; i < count; ++i) {
            into[i] = (into[i] - shift) / scale;
        }
    }
    if (stretch_) {
        const double centre = stretch_->centre[column];
        const double* factors = stretch_->factors.memptr() + first;
        for (std::size_t i = 0; i < count; ++i) {
            into[i] = ((into[i] - centre) * factors[i]) + centre;
        }
    }
}

arma::vec RowView::column(std::size_t index) const {
    if (index >= width()) {
        throw std::out_of_range("RowView: a column is past the end");
    }
    arma::vec cells(height(), arma::fill::none);
    copy(index, 0, height(), cells.memptr());
    return cells;
}

arma::mat RowView::block(std::size_t first, std::size_t count) const {
    if (first + count > height()) {
        throw std::out_of_range("RowView: a block is past the end");
    }
    arma::mat cells(count, width(), arma::fill::none);
    for (std::size_t column = 0; column < cells.n_cols; ++column) {
        copy(column, first, count, cells.colptr(column));
    }
    return cells;
}

void RowView::for_each_block(const std::function<void(std::size_t, arma::mat&)>& visit) const {
    constexpr std::size_t block_rows = 1024;
    for (std::size_t first = 0; first < height(); first += block_rows) {
        arma::mat cells = block(first, std::min(block_rows, height() - first));
        visit(first, cells);
    }
}

SharedMatrix RowView::matrix() const {
    return rows_ || columns_ || units_ || stretch_ ? share(block(0, height())) : cells_;
}

bool RowView::has_nan() const {
    for (std::size_t index = 0; index < width(); ++index) {
        if (column(index).has_nan()) {
            return true;
        }
    }
    return false;
}

RowView RowView::of_rows(const arma::uvec& indices) const {
    RowView view = *this;
    view.rows_ = narrowed(rows_, indices, height());
    if (stretch_) {
        view.stretch_ =
            std::make_shared<const Stretch>(Stretch{stretch_->centre, stretch_->factors(indices)});
    }
    return view;
}

RowView RowView::of_columns(const arma::uvec& indices) const {
    RowView view = *this;
    view.columns_ = narrowed(columns_, indices, width());
    view.units_ = units_ ? share(units_->cols(indices)) : nullptr;
    if (stretch_) {
        view.stretch_ =
            std::make_shared<const Stretch>(Stretch{stretch_->centre(indices), stretch_->factors});
    }
    return view;
}

RowView RowView::rescaled(const arma::vec& shift, const arma::vec& scale) const {
    if (shift.n_elem != width() || scale.n_elem != width()) {
        throw std::invalid_argument("RowView: it takes a shift and a scale for each column");
    }
    // Two changes of units would round differently as one.
    RowView view = units_ || stretch_ ? RowView(matrix()) : *this;
    view.units_ = share(arma::join_cols(shift.t(), scale.t()));
    return view;
}

RowView RowView::stretched(const arma::vec& centre, const arma::vec& factors) const {
    if (centre.n_elem != width() || factors.n_elem != height()) {
        throw std::invalid_argument("RowView: it takes a centre, and a factor for each row");
    }
    RowView view = stretch_ ? RowView(matrix()) : *this;
    view.stretch_ = std::make_shared<const Stretch>(Stretch{centre, factors});
    return view;
}

} // namespace ebmlab
