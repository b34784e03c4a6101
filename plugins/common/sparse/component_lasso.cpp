#include "common/sparse/component_lasso.hpp"

#include <ebmlab/error.hpp>

namespace ebmlab::sparse {

ComponentLasso::ComponentLasso(arma::mat covariance, arma::vec prices, Limits limits)
    : correlations_(std::move(covariance)), limits_(limits),
      weights_(1.0 / arma::sqrt(correlations_.diag())), prices_(std::move(prices)) {
    prices_ %= weights_;
    double excess = 1.0;
    for (std::size_t j = 0; j < width(); ++j) {
        correlations_.unsafe_col(j) %= weights_ * weights_[j];
        for (std::size_t i = 0; i < j; ++i) {
            if (std::abs(correlations_.at(i, j)) > excess * prices_[i] * prices_[j]) {
                excess = std::abs(correlations_.at(i, j)) / (prices_[i] * prices_[j]);
            }
        }
    }
    // The start must be positive definite and within the penalties of the data, even when M < N.
    ascent_.dual = correlations_ * (1.0 - (1.0 / excess));
    ascent_.dual.diag().ones();
    ascent_.regressions.resize(width());
}

void ComponentLasso::advance() {
    const Stride stride = Stride::after(last_change_, std::pow(prices_.min(), 2));
    const std::size_t end = std::min(column_ + (16 * DualAscent::batch), width());
    for (; column_ < end; ++column_) {
        change_ = std::max(change_, ascent_.update(column_, correlations_.colptr(column_),
                                                   prices_.memptr(), prices_[column_], stride));
        if (change_ >= DualAscent::diverged) {
            throw Skipped("the covariance is too close to singular for so weak a penalty; raise "
                          "`lambda`, or `standardize` the data");
        }
    }
    if (column_ == width()) {
        column_ = 0;
        ++sweeps_;
        last_change_ = std::exchange(change_, 0.0);
        is_converged_ = std::max(stride.accuracy, last_change_) <= limits_.tolerance;
    }
    if (has_ended()) {
        correlations_.reset();
    }
}

arma::mat ComponentLasso::dense_precision() const {
    arma::mat inverse;
    if (!arma::inv_sympd(inverse, ascent_.dual)) {
        throw Skipped("the fit is singular to working precision; raise `lambda`");
    }
    return inverse % (weights_ * weights_.t());
}

void ComponentLasso::save(Archive& archive) const {
    Archive::Words cells;
    std::vector<double> coefficients;
    for (std::size_t column = 0; column < width(); ++column) {
        const auto& [places, values] = ascent_.regressions[column];
        for (const std::uint32_t place : places) {
            cells.push_back((column * width()) + place);
        }
        coefficients.insert(coefficients.end(), values.begin(), values.end());
    }
    archive.put_matrix("dual", ascent_.dual);
    archive.put("cells", std::move(cells));
    archive.put_vector("coefficients", arma::vec(coefficients));
    archive.put("position", Archive::Words{sweeps_, column_, is_converged_ ? 1U : 0U});
    archive.put_vector("changes", {change_, last_change_});
}

void ComponentLasso::restore(const Archive& archive) {
    const Archive::Words& position = archive.words("position");
    const Archive::Words& cells = archive.words("cells");
    if (position.size() != 3 || position[1] >= width() || !std::ranges::is_sorted(cells) ||
        (!cells.empty() && cells.back() >= width() * width())) {
        throw InputError("the saved position of `graphical_lasso` is damaged");
    }
    sweeps_ = position[0];
    column_ = position[1];
    is_converged_ = position[2] != 0;
    ascent_.dual = archive.matrix("dual", width(), width());
    const arma::vec coefficients = archive.vector("coefficients", cells.size());
    ascent_.regressions.assign(width(), {});
    for (std::size_t k = 0; k < cells.size(); ++k) {
        auto& [places, values] = ascent_.regressions[cells[k] / width()];
        places.push_back(static_cast<std::uint32_t>(cells[k] % width()));
        values.push_back(coefficients[k]);
    }
    change_ = archive.vector("changes", 2)[0];
    last_change_ = archive.vector("changes", 2)[1];
}

} // namespace ebmlab::sparse
