#include "common/ising/pseudolikelihood_search.hpp"

#include "common/ising/pseudolikelihood_loss.hpp"
#include "common/ising/sparse_loss.hpp"
#include "common/ising/spin_statistics.hpp"

namespace ebmlab::ising {
namespace {

/// The fit as the optimiser sees it: the couplings above the diagonal and then the biases of the
/// centred spins, each in units that make its curvature about one for independent spins.
class ScaledFit : public std::enable_shared_from_this<ScaledFit> {
public:
    ScaledFit(const Objective& objective, bool has_fields, Lasso lasso, Context& context)
        : objective_(objective), has_fields_(has_fields) {
        const Samples& samples = objective.samples();
        const arma::vec means = has_fields ? toolkit::pair_statistics(samples, context).means
                                           : arma::vec(samples.width());
        // A constant unit says nothing about its couplings, and its field would grow without end.
        columns_ = arma::find(arma::abs(means) < 1.0 - (0.5 / samples.count()));
        free_fields_ = arma::atanh(unsaturated(means, samples.count()));
        centre_ = means(columns_);

        const std::size_t width = columns_.n_elem;
        const arma::vec variances = 1.0 - arma::square(centre_);
        if (width > 1) {
            upper_ = arma::trimatu_ind(arma::size(width, width), 1);
            scale_pairs(arma::mat(variances * variances.t())(upper_), lasso);
        }
        bias_units_ = 1.0 / arma::sqrt(variances);
    }

    /// Independent units.
    [[nodiscard]] arma::vec start() const {
        return arma::join_cols(arma::vec(upper_.n_elem), arma::atanh(centre_) / bias_units_);
    }

    /// The objective with products in T. It copies the rows when it is first called.
    template <class T> [[nodiscard]] toolkit::Smooth smooth() const {
        return [fit = shared_from_this(), loss = std::optional<PseudolikelihoodLoss<T>>()](
                   const arma::vec& x, arma::vec& gradient, Context& context) mutable {
            if (!loss) {
                loss.emplace(fit->objective_.samples(), fit->columns_, fit->centre_);
            }
            const arma::mat couplings = fit->couplings_at(x);
            return fit->penalise(loss->at(couplings, fit->biases_at(x), true, context), couplings,
                                 gradient);
        };
    }

    /// The objective in single precision, by the faster way for these rows.
    [[nodiscard]] toolkit::Smooth rough() const {
        const Samples& samples = objective_.samples();
        // All penalties of a search share the lists.
        const auto& lists = samples.memo().get<std::optional<SparseLoss>>(
            has_fields_ ? "centred" : "plain", [&]() -> std::optional<SparseLoss> {
                if (!SparseLoss::suits(samples, columns_, centre_)) {
                    return std::nullopt;
                }
                return SparseLoss(samples, columns_, centre_);
            });
        if (!lists) {
            return smooth<float>();
        }
        return [fit = shared_from_this(), loss = &*lists](const arma::vec& x, arma::vec& gradient,
                                                          Context& context) {
            const arma::mat couplings = fit->couplings_at(x);
            return fit->penalise(loss->at(couplings, fit->biases_at(x), context), couplings,
                                 gradient);
        };
    }

    [[nodiscard]] PairwiseEnergy energy_at(const arma::vec& x) const {
        PairwiseEnergy energy{.couplings = arma::mat(free_fields_.n_elem, free_fields_.n_elem),
                              .fields = free_fields_};
        if (columns_.empty()) {
            return energy;
        }
        const arma::mat couplings = couplings_at(x);
        energy.couplings(columns_, columns_) = couplings;
        energy.fields(columns_) = biases_at(x) - (couplings * centre_);
        return energy;
    }

    [[nodiscard]] const arma::uvec& varying_columns() const { return columns_; }
    [[nodiscard]] std::size_t pair_count() const { return upper_.n_elem; }
    [[nodiscard]] double l1() const { return l1_; }

private:
    /// The optimiser has one L1 weight for all variables, which limits the choice of their units.
    void scale_pairs(const arma::vec& variances, Lasso lasso) {
        arma::vec curvatures = 2.0 * variances;
        if (lasso.lambda == 0.0) {
            curvatures += penalty_curvature();
        } else if (lasso.lambda_units == LassoUnits::absolute) {
            curvatures.fill(arma::mean(curvatures) + penalty_curvature());
            l1_ = 2.0 * lasso.lambda / std::sqrt(curvatures.front());
        } else {
            l1_ = lasso.lambda * std::sqrt(2.0 / objective_.samples().effective_count());
        }
        pair_units_ = 1.0 / arma::sqrt(curvatures);
    }

    [[nodiscard]] arma::mat couplings_at(const arma::vec& x) const {
        arma::mat couplings(columns_.n_elem, columns_.n_elem);
        couplings(upper_) = x.head(upper_.n_elem) % pair_units_;
        return arma::symmatu(couplings);
    }

    [[nodiscard]] arma::vec biases_at(const arma::vec& x) const {
        return x.tail(columns_.n_elem) % bias_units_;
    }

    /// The penalties' second derivative by one coupling, by a difference.
    [[nodiscard]] double penalty_curvature() const {
        const arma::mat zero(columns_.n_elem, columns_.n_elem);
        arma::mat moved = zero;
        moved(0, 1) = moved(1, 0) = 1.0;
        double curvature = 0.0;
        for (const auto& penalty : objective_.penalties()) {
            curvature += 2.0 * (penalty->gradient(moved)(0, 1) - penalty->gradient(zero)(0, 1));
        }
        return std::max(curvature, 0.0);
    }

    double penalise(LossValue loss, const arma::mat& couplings, arma::vec& gradient) const {
        for (const auto& penalty : objective_.penalties()) {
            loss.value += penalty->value(couplings);
            loss.by_pair += 2.0 * penalty->gradient(couplings);
        }
        gradient.head(upper_.n_elem) = loss.by_pair(upper_) % pair_units_;
        if (has_fields_) {
            gradient.tail(columns_.n_elem) = loss.by_bias % bias_units_;
        }
        return loss.value;
    }

    const Objective& objective_;
    bool has_fields_;
    double l1_ = 0.0;
    arma::uvec columns_;
    arma::vec free_fields_;
    arma::vec centre_;
    arma::uvec upper_;
    arma::vec pair_units_;
    arma::vec bias_units_;
};

} // namespace

PseudolikelihoodSearch pseudolikelihood_search(const Objective& objective, bool has_fields,
                                               Lasso lasso, Context& context) {
    const auto fit = std::make_shared<const ScaledFit>(objective, has_fields, lasso, context);
    // Single precision is twice as fast, and double precision finishes what it cannot.
    return {.minimisation = {.start = fit->start(),
                             .smooth = fit->smooth<double>(),
                             .rough = fit->rough(),
                             .l1 = fit->l1(),
                             .penalised = fit->pair_count(),
                             .state_at = {}},
            .energy_at = [fit](const arma::vec& x) { return fit->energy_at(x); },
            .varying_columns = fit->varying_columns()};
}

} // namespace ebmlab::ising
