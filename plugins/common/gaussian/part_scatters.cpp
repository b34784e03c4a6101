#include "common/gaussian/part_scatters.hpp"

#include "common/network/tiles.hpp"

namespace ebmlab::gaussian {
namespace {

arma::vec deviations_of(const arma::vec& variances) {
    arma::vec deviations = arma::sqrt(variances);
    return deviations.replace(0.0, 1.0);
}

class DenseJudge final : public Judge {
public:
    explicit DenseJudge(arma::mat precision) : precision_(std::move(precision)) {}

    [[nodiscard]] Inferred infer(arma::mat offsets, const arma::uchar_mat& observed,
                                 const arma::vec& shares, Random* random) const override {
        return infer_gaps(std::move(offsets), observed, precision_, shares, random);
    }
    [[nodiscard]] arma::mat products(const arma::mat& offsets) const override {
        return arma::mat(offsets * precision_) * offsets.t();
    }

private:
    arma::mat precision_;
};

/// Its precision is thin for the offsets over `scale`.
class ThinJudge final : public Judge {
public:
    ThinJudge(Spectrum precision, arma::rowvec scale)
        : precision_(std::move(precision)), scale_(std::move(scale)) {}

    [[nodiscard]] Inferred infer(arma::mat offsets, const arma::uchar_mat& observed,
                                 const arma::vec& shares, Random* random) const override {
        offsets.each_row() /= scale_;
        Inferred inferred = infer_gaps(std::move(offsets), observed, precision_, random);
        inferred.offsets.each_row() %= scale_;
        if (random != nullptr) {
            inferred.noise.each_row() %= scale_;
            inferred.uncertainty = drawn_uncertainty(inferred, shares);
        }
        return inferred;
    }
    [[nodiscard]] arma::mat products(const arma::mat& offsets) const override {
        const arma::mat scaled = offsets.each_row() / scale_;
        return Symmetric::of_spectrum(precision_)->times(scaled) * scaled.t();
    }

private:
    Spectrum precision_;
    arma::rowvec scale_;
};

/// A matrix for each part, and the weight of its rows.
class Parts {
public:
    static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

    explicit Parts(arma::vec counts) : parts_(counts.n_elem), counts_(std::move(counts)) {}

    arma::mat& operator[](std::size_t part) { return parts_[part]; }

    /// Gives `visit` each other part that is not empty, and returns the weight of all others.
    template <class Visit> double visit_all_but(std::size_t left_out, const Visit& visit) const {
        double count = 0.0;
        for (std::size_t part = 0; part < parts_.size(); ++part) {
            count += part != left_out ? counts_[part] : 0.0;
            if (part != left_out && !parts_[part].empty()) {
                visit(parts_[part]);
            }
        }
        return std::max(count, 1e-12);
    }
    [[nodiscard]] arma::mat mean_without(std::size_t left_out, arma::SizeMat size) const {
        arma::mat sum(size);
        const double count = visit_all_but(left_out, [&](const arma::mat& part) { sum += part; });
        sum /= count;
        return sum;
    }

private:
    std::vector<arma::mat> parts_;
    arma::vec counts_;
};

class DenseScatters final : public PartScatters {
public:
    DenseScatters(arma::vec counts, arma::vec floors)
        : sums_(std::move(counts)), floors_(std::move(floors)) {}

    void restart(std::size_t part, arma::mat sum) override { sums_[part] = std::move(sum); }
    void add(std::size_t part, const arma::mat& rows) override {
        if (sums_[part].empty()) {
            sums_[part] = rows.t() * rows;
        } else {
            sums_[part] += rows.t() * rows;
        }
    }
    [[nodiscard]] SharedSymmetric covariance() const override {
        return Symmetric::of_matrix(share(covariance_without(Parts::none)));
    }
    [[nodiscard]] std::unique_ptr<Judge> judge_of(std::size_t part,
                                                  double shrinkage) const override {
        arma::mat shrunk = covariance_without(part);
        const arma::vec scale = deviations_of(shrunk.diag());
        shrunk %= (1.0 - shrinkage) / (scale * scale.t());
        shrunk.diag().ones();
        return std::make_unique<DenseJudge>(arma::inv_sympd(shrunk) / (scale * scale.t()));
    }

private:
    [[nodiscard]] arma::mat covariance_without(std::size_t left_out) const {
        arma::mat covariance =
            sums_.mean_without(left_out, arma::size(floors_.n_elem, floors_.n_elem));
        covariance.diag() = arma::max(covariance.diag(), floors_);
        return covariance;
    }

    Parts sums_;
    arma::vec floors_;
};

class FactorScatters final : public PartScatters {
public:
    FactorScatters(const arma::vec& counts, arma::vec floors)
        : rows_(counts), uncertainties_(counts), floors_(std::move(floors)) {}

    void restart(std::size_t part, arma::mat sum) override {
        rows_[part].reset();
        uncertainties_[part] = std::move(sum);
    }
    void add(std::size_t part, const arma::mat& rows) override {
        rows_[part] = arma::join_cols(rows_[part], rows);
    }
    /// A column below its floor gets a row of its own, with what it lacks. Very many share rows, as
    /// their rare events do in the data, so that the factor stays small.
    [[nodiscard]] SharedSymmetric covariance() const override {
        arma::mat factor = factor_without(Parts::none);
        add_variances(factor, uncertainties_.mean_without(Parts::none, arma::size(floors_)));
        const arma::vec lack = floors_ - variances_of(factor);
        const arma::uvec lacking = arma::find(lack > 0.0);
        const std::size_t first = factor.n_rows;
        const std::size_t added =
            std::min<std::size_t>(lacking.n_elem, std::max<std::size_t>(first, 200));
        factor.resize(first + added, factor.n_cols);
        for (std::size_t k = 0; k < lacking.n_elem; ++k) {
            factor.at(first + (k % added), lacking[k]) = std::sqrt(lack[lacking[k]]);
        }
        return Symmetric::of_factor(std::move(factor));
    }
    /// The shrunk correlations are H'H plus a diagonal. In units of its roots, that is I.
    [[nodiscard]] std::unique_ptr<Judge> judge_of(std::size_t part,
                                                  double shrinkage) const override {
        arma::mat factor = factor_without(part);
        const arma::vec variances = variances_of(factor);
        const arma::vec whole = variances + uncertainties_.mean_without(part, arma::size(floors_));
        const arma::vec deviations = deviations_of(arma::max(whole, floors_));
        const arma::rowvec scale =
            arma::sqrt(arma::square(deviations) - ((1.0 - shrinkage) * variances)).t();
        factor.each_row() %= std::sqrt(1.0 - shrinkage) / scale;
        Spectrum precision = Spectrum::of_factor(factor);
        precision.values = 1.0 / (1.0 + precision.values);
        return std::make_unique<ThinJudge>(std::move(precision), scale);
    }

private:
    static arma::vec variances_of(const arma::mat& factor) {
        return arma::sum(arma::square(factor)).t();
    }
    [[nodiscard]] arma::mat factor_without(std::size_t left_out) const {
        arma::mat factor;
        const double count = rows_.visit_all_but(
            left_out, [&](const arma::mat& part) { factor = arma::join_cols(factor, part); });
        factor /= std::sqrt(count);
        return factor;
    }

    Parts rows_;
    Parts uncertainties_;
    arma::vec floors_;
};

} // namespace

std::unique_ptr<PartScatters> PartScatters::make(arma::vec counts, arma::vec floors, bool is_wide) {
    if (is_wide) {
        return std::make_unique<FactorScatters>(counts, std::move(floors));
    }
    return std::make_unique<DenseScatters>(std::move(counts), std::move(floors));
}

bool has_moved(const Symmetric& before, const Symmetric& after, double limit) {
    const arma::vec scale = deviations_of(after.diagonal());
    for (std::size_t stripe = 0; stripe < network::stripe_count(scale.n_elem); ++stripe) {
        for (const auto& [rows, columns] : network::tiles_of_stripe(scale.n_elem, stripe)) {
            arma::mat change = after.block(rows, columns);
            change -= before.block(rows, columns);
            const double* row_scales = &scale[rows[0]];
            for (std::size_t j = 0; j < columns.n_elem; ++j) {
                const double own_limit = limit * scale[columns[j]];
                for (std::size_t i = 0; i < rows.n_elem; ++i) {
                    if (std::abs(change.at(i, j)) >= own_limit * row_scales[i]) {
                        return true;
                    }
                }
            }
        }
    }
    return false;
}

} // namespace ebmlab::gaussian
