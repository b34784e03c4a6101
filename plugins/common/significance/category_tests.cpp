#include "common/potts/regression.hpp"
#include "common/significance/dependence.hpp"
#include "common/significance/pair_tests.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace ebmlab::significance {
namespace {

/// The z of the same two-sided p-value as a chi-square.
double z_of_chi_square(double square, double freedom) {
    using Plain = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double p_value = boost::math::gamma_q(freedom / 2.0, square / 2.0, Plain());
    return p_value > 1e-290 ? std::numbers::sqrt2 * boost::math::erfc_inv(p_value, Plain())
                            : std::sqrt(square - (freedom * (1.0 + std::log(square / freedom))));
}

PottsEnergy sparse_energy(const potts::Codes& codes, double count, Context& context) {
    PottsEnergy energy;
    const std::unique_ptr<Run> run = potts::regression_run(
        codes, {.count = count, .lasso = 1.0, .is_lasso_relative = true},
        {.tolerance = std::max(0.03 / std::sqrt(count), 2e-5), .iterations = 100},
        [&](PottsEnergy found) -> SharedState {
            energy = std::move(found);
            return nullptr;
        },
        context);
    while (!run->advance(context).ending) {
    }
    return energy;
}

/// A column for each row, and a row for each contrast. Zero where the cell is a gap.
struct Residuals {
    /// Times the root of the row's weight.
    arma::mat values;
    /// What the predictions expect of their squares.
    arma::mat variances;
};

/// One variable, as the others predict it.
class Prediction {
public:
    Prediction(const PottsEnergy& energy, const potts::Codes& codes, std::size_t variable,
               const arma::uchar_mat& observed)
        : codes_(&codes), variable_(variable),
          odds_(potts::odds_given_others(energy, codes, variable)) {
        for (std::size_t row = 0; row < codes.count(); ++row) {
            weights_.push_back(observed.empty() || observed.at(row, variable) != 0
                                   ? codes.share(row) * static_cast<double>(codes.count())
                                   : 0.0);
        }
        find_contrasts();
        plain_ = residuals_under(odds_);
    }

    [[nodiscard]] const Residuals& plain() const { return plain_; }
    [[nodiscard]] double weight(std::size_t row) const { return weights_[row]; }

    /// Without what `other` adds. `block` has a row for each own level and a column for each of
    /// its.
    [[nodiscard]] Residuals without(std::size_t other, const arma::mat& block,
                                    const double* frequencies) const {
        const arma::vec usual = block * arma::vec(frequencies, block.n_cols);
        arma::mat odds = odds_;
        for (std::size_t row = 0; row < odds.n_cols; ++row) {
            for (std::size_t level = 0; level < odds.n_rows; ++level) {
                odds.at(level, row) += usual[level] - block.at(level, (*codes_)[row][other]);
            }
        }
        return residuals_under(std::move(odds));
    }

private:
    /// Uncorrelated and of variance 1. The rare levels come first, so that each is set against all
    /// commoner ones, and its heavy tail stays in one contrast.
    void find_contrasts() {
        const std::size_t count = odds_.n_rows;
        std::vector<std::pair<double, std::size_t>> seen(count);
        arma::mat covariance(count, count);
        for (std::size_t row = 0; row < odds_.n_cols; ++row) {
            seen[(*codes_)[row][variable_]].first += weights_[row];
            std::array<double, Levels::most> chances{};
            std::copy_n(odds_.colptr(row), count, chances.begin());
            potts::normalise({chances.data(), count});
            for (std::size_t a = 0; a < count; ++a) {
                for (std::size_t b = 0; b < count; ++b) {
                    covariance.at(b, a) +=
                        codes_->share(row) * chances[a] * ((a == b ? 1.0 : 0.0) - chances[b]);
                }
            }
        }
        for (std::size_t level = 0; level < count; ++level) {
            seen[level].second = level;
        }
        std::ranges::sort(seen);
        seen.pop_back();
        contrasts_.set_size(0, count);
        for (const auto& [weight, level] : seen) {
            arma::mat contrast(1, count);
            contrast[level] = 1.0;
            if (!contrasts_.empty()) {
                contrast -= arma::mat(covariance.row(level) * contrasts_.t()) * contrasts_;
            }
            const arma::mat image = contrast * covariance;
            if (const double variance = arma::dot(image, contrast);
                weight > 0.0 && variance > 1e-12) {
                contrasts_.insert_rows(contrasts_.n_rows, contrast / std::sqrt(variance));
            }
        }
    }

    [[nodiscard]] Residuals residuals_under(arma::mat chances) const {
        if (contrasts_.empty()) {
            return {};
        }
        for (std::size_t row = 0; row < chances.n_cols; ++row) {
            potts::normalise({chances.colptr(row), chances.n_rows});
        }
        const arma::mat squares = contrasts_ % contrasts_;
        Residuals residuals{.values = contrasts_ * chances, .variances = squares * chances};
        for (std::size_t row = 0; row < chances.n_cols; ++row) {
            const double root = std::sqrt(weights_[row]);
            for (std::size_t k = 0; k < contrasts_.n_rows; ++k) {
                double& value = residuals.values.at(k, row);
                double& variance = residuals.variances.at(k, row);
                variance = weights_[row] * (variance - (value * value));
                value = root * (contrasts_.at(k, (*codes_)[row][variable_]) - value);
            }
        }
        return residuals;
    }

    const potts::Codes* codes_;
    std::size_t variable_;
    arma::mat odds_;
    std::vector<double> weights_;
    arma::mat contrasts_;
    Residuals plain_;
};

/// As for spins, each sum's variance is the larger of the seen and the expected one. `count` is
/// what the rows that show both variables are worth, and `factor` multiplies the variances.
PairTest test_residuals(const Residuals& one, const Residuals& other, double count, double factor) {
    if (one.values.empty() || other.values.empty()) {
        return {};
    }
    const arma::mat sums = one.values * other.values.t();
    const arma::mat seen =
        arma::mat(arma::square(one.values)) * arma::mat(arma::square(other.values)).t();
    const arma::mat expected = one.variances * other.variances.t();
    double square = 0.0;
    double freedom = 0.0;
    for (std::size_t k = 0; k < sums.n_elem; ++k) {
        if (const double variance = factor * std::max(seen[k], expected[k]); variance > 0.0) {
            square += sums[k] * sums[k] / variance;
            freedom += 1.0;
        }
    }
    if (freedom == 0.0) {
        return {};
    }
    const double most = count / factor * static_cast<double>(std::min(sums.n_rows, sums.n_cols));
    // A link at the usual threshold of z = 3 has about this excess over the degrees of freedom.
    const double excess = 5.0 + (3.0 * std::sqrt(2.0 * freedom));
    return {.estimate = std::sqrt(std::max(square - freedom, 1e-6) / most),
            .error = std::sqrt(excess / most) / 3.0,
            .z = z_of_chi_square(square, freedom)};
}

double shared_count(const Prediction& one, const Prediction& other, std::size_t rows) {
    double sum = 0.0;
    double squares = 0.0;
    for (std::size_t row = 0; row < rows; ++row) {
        sum += std::min(one.weight(row), other.weight(row));
        squares += one.weight(row) * other.weight(row);
    }
    return sum * sum / squares;
}

} // namespace

PairTests test_categories(const Evidence& evidence, const Variables& variables, Context& context) {
    const Sampling& sampling = evidence.sampling;
    const potts::Codes codes(evidence.rows, Levels::of(variables), sampling.weights);
    const Levels& levels = codes.levels();
    const std::size_t width = levels.width();
    context.require_memory(3.0 * sizeof(double) *
                               static_cast<double>(levels.slots() * codes.count()),
                           "the tests of the edges");
    const PottsEnergy energy = sparse_energy(codes, evidence.effective_count, context);
    const arma::vec frequencies = codes.frequencies();

    std::vector<std::optional<Prediction>> predictions(width);
    // The last contrast, which is that of the commonest levels, shows how the rows depend.
    arma::mat series(codes.count(), width);
    context.parallel_for(width, [&](std::size_t i) {
        const arma::mat& values =
            predictions[i].emplace(energy, codes, i, sampling.observed).plain().values;
        for (std::size_t row = 0; row < codes.count() && !values.empty(); ++row) {
            series.at(row, i) = values.at(values.n_rows - 1, row);
        }
    });
    const arma::mat dependence = dependence_factors(series, sampling, context);

    PairTests tests{.domain = Domain::categorical, .width = width, .pairs = {}};
    tests.pairs.resize(network::pair_count(width));
    context.parallel_for(width, [&](std::size_t j) {
        context.check_cancelled();
        for (std::size_t i = 0; i < j; ++i) {
            const Prediction& first = *predictions[i];
            const Prediction& second = *predictions[j];
            const double count = shared_count(first, second, codes.count());
            const double factor = dependence.empty() ? 1.0 : dependence.at(i, j);
            const arma::mat block(&energy.couplings[levels.place(levels.first(i), j)],
                                  levels.count(j), levels.count(i));
            tests.pairs[place_of(i, j)] =
                block.is_zero()
                    ? test_residuals(first.plain(), second.plain(), count, factor)
                    : test_residuals(first.without(j, block.t(), &frequencies[levels.first(j)]),
                                     second.without(i, block, &frequencies[levels.first(i)]), count,
                                     factor);
        }
    });
    set_q_values(tests.pairs);
    return tests;
}

} // namespace ebmlab::significance
