#include "common/ising/bit_rows.hpp"
#include "common/ising/pseudolikelihood_search.hpp"
#include "common/significance/dependence.hpp"
#include "common/significance/pair_tests.hpp"

#include <ebmlab/toolkit/gaps.hpp>

namespace ebmlab::significance {
namespace {

/// The lightest penalty that still predicts well: about one standard error.
/// `point` is where the search starts, if it has the right size, and is left where it ends.
PairwiseEnergy sparse_energy(const SharedSamples& samples, arma::vec& point, Context& context) {
    const Objective objective(samples);
    const double lambda = 0.5 * std::sqrt(std::log(static_cast<double>(samples->width())));
    ising::PseudolikelihoodSearch search = ising::pseudolikelihood_search(
        objective, true, {.lambda = lambda, .lambda_units = ising::LassoUnits::sampling_error},
        context);
    if (point.n_elem == search.minimisation.start.n_elem) {
        search.minimisation.start = point;
    }
    PairwiseEnergy energy;
    search.minimisation.state_at = [&](const arma::vec& x) -> SharedState {
        energy = search.energy_at(point = x);
        return nullptr;
    };
    const double tolerance = std::max(0.05 / std::sqrt(samples->effective_count()), 2e-5);
    const std::unique_ptr<Run> run = toolkit::minimising_run(
        std::move(search.minimisation), {.tolerance = tolerance, .iterations = 100});
    while (!run->advance(context).ending) {
    }
    return energy;
}

/// The rows of a pair by their four outcomes. Multiplying each by exp(-J c), where c is the product
/// of the centred spins, undoes a coupling J: the residuals' products then have a mean of zero.
class Outcomes {
public:
    Outcomes(double first_mean, double second_mean) {
        for (std::size_t k = 0; k < cells_.size(); ++k) {
            const double first = (k & 1U) != 0 ? 1.0 : -1.0;
            const double second = (k & 2U) != 0 ? 1.0 : -1.0;
            cells_[k].centred = (first - first_mean) * (second - second_mean);
            cells_[k].share = 0.25 * (1.0 + (first * first_mean)) * (1.0 + (second * second_mean));
        }
    }

    /// Each spin comes with its mean given all but the other. `squared` is the sum of the squares
    /// of the weights of the equal rows that `weight` adds up.
    void add(double first, double first_mean, double second, double second_mean, double weight,
             double squared) {
        const double product = (first - first_mean) * (second - second_mean);
        Cell& cell = cells_[(first > 0.0 ? 1U : 0U) + (second > 0.0 ? 2U : 0U)];
        cell.sum += weight * product;
        cell.squares += squared * product * product;
        const double variance = 0.25 * squared * (1.0 - (first_mean * first_mean)) *
                                (1.0 - (second_mean * second_mean));
        cells_[0].variance += variance * (1.0 + first_mean) * (1.0 + second_mean);
        cells_[1].variance += variance * (1.0 - first_mean) * (1.0 + second_mean);
        cells_[2].variance += variance * (1.0 + first_mean) * (1.0 - second_mean);
        cells_[3].variance += variance * (1.0 - first_mean) * (1.0 - second_mean);
    }

    /// `factor` multiplies the variance.
    [[nodiscard]] PairTest test(double factor) const {
        const auto z_at = [&](const Outcomes& table, double coupling) {
            const Tilted tilted = table.tilt(coupling);
            return tilted.sum / std::sqrt(factor * tilted.variance);
        };
        const auto is_empty = [&](std::size_t k) { return cells_[k].sum == 0.0; };
        if ((is_empty(0) || is_empty(3)) && (is_empty(1) || is_empty(2))) {
            return {};
        }
        // An outcome that was never seen gets half a row, which keeps the estimate finite.
        Outcomes padded = *this;
        for (Cell& cell : padded.cells_) {
            cell.sum = cell.sum == 0.0 ? 0.5 * cell.centred : cell.sum;
        }
        constexpr double reach = 5.0;
        const auto crossing = [&](const Outcomes& table, double z, double from, double to) {
            if (z_at(table, from) < z || z_at(table, to) > z) {
                return arma::datum::nan;
            }
            while (to - from > 1e-5) {
                const double middle = std::midpoint(from, to);
                (z_at(table, middle) > z ? from : to) = middle;
            }
            return std::midpoint(from, to);
        };
        const double estimate = crossing(padded, 0.0, -2.0 * reach, 2.0 * reach);
        if (std::isnan(estimate)) {
            return {};
        }
        const Tilted there = padded.tilt(estimate);
        return {.estimate = estimate,
                .low = crossing(*this, z_95, estimate - reach, estimate),
                .high = crossing(*this, -z_95, estimate, estimate + reach),
                .error = std::sqrt(factor * there.variance) / there.steepness,
                .z = z_at(*this, 0.0)};
    }

private:
    struct Cell {
        double centred = 0.0;
        /// Of independent spins.
        double share = 0.0;
        /// Over the rows with this outcome, of the residuals' product and of its square.
        double sum = 0.0;
        double squares = 0.0;
        /// What the predictions expect of `squares`.
        double variance = 0.0;
    };
    struct Tilted {
        double sum = 0.0;
        double steepness = 0.0;
        double variance = 0.0;
    };

    /// The expected variance guards against outcomes that are missing by chance, and the seen one
    /// against rare ones that come by chance.
    [[nodiscard]] Tilted tilt(double coupling) const {
        Tilted tilted;
        double seen = 0.0;
        double expected = 0.0;
        double norm = 0.0;
        for (const Cell& cell : cells_) {
            const double factor = std::exp(-coupling * cell.centred);
            tilted.sum += cell.sum * factor;
            tilted.steepness += cell.sum * factor * cell.centred;
            seen += cell.squares * factor * factor;
            expected += cell.variance * factor;
            norm += cell.share / factor;
        }
        tilted.variance = std::max(seen, expected / norm);
        return tilted;
    }

    std::array<Cell, 4> cells_;
};

/// Rows with each spin's mean given all the others. Equal rows may stand once.
struct Predicted {
    arma::mat spins;
    arma::mat means;
    arma::uchar_mat observed;
    arma::vec weights;
    arma::vec squared_weights;

    [[nodiscard]] Outcomes outcomes(std::size_t i, std::size_t j, double coupling,
                                    const arma::vec& centre) const {
        // The tanh of what a spin adds to the other's field, when it is down and when it is up.
        const auto pushes_of = [&](std::size_t k) {
            return std::array{std::tanh(coupling * (-1.0 - centre[k])),
                              std::tanh(coupling * (1.0 - centre[k]))};
        };
        const auto without = [](double mean, double push) {
            return (mean - push) / (1.0 - (mean * push));
        };
        const std::array from_i = pushes_of(i);
        const std::array from_j = pushes_of(j);
        Outcomes table(centre[i], centre[j]);
        for (std::size_t row = 0; row < spins.n_rows; ++row) {
            if (!observed.empty() && (observed.at(row, i) == 0 || observed.at(row, j) == 0)) {
                continue;
            }
            const double first = spins.at(row, i);
            const double second = spins.at(row, j);
            double first_mean = means.at(row, i);
            double second_mean = means.at(row, j);
            if (coupling != 0.0) {
                first_mean = without(first_mean, from_j[second > 0.0 ? 1 : 0]);
                second_mean = without(second_mean, from_i[first > 0.0 ? 1 : 0]);
            }
            table.add(first, first_mean, second, second_mean, weights[row], squared_weights[row]);
        }
        return table;
    }
};

/// Gaps are drawn from independent spins at first, and then from each fit in turn.
std::pair<SharedSamples, PairwiseEnergy> fit_and_fill(Evidence& evidence, Context& context) {
    const std::size_t width = evidence.rows.n_cols;
    const Variables variables = Variables::numbered(width, Domain::binary);
    Sampling complete = evidence.sampling;
    const arma::uchar_mat observed = std::exchange(complete.observed, {});
    PairwiseEnergy energy{.couplings = arma::mat(width, width), .fields = arma::vec(width)};
    arma::vec point;
    if (observed.empty()) {
        auto samples =
            std::make_shared<const Samples>(variables, std::move(evidence.rows), complete);
        return {samples, sparse_energy(samples, point, context)};
    }
    const Samples gappy(variables, evidence.rows, evidence.sampling);
    for (std::size_t i = 0; i < width; ++i) {
        energy.fields[i] = std::atanh(std::clamp(gappy.moments()->mean()[i], -0.9999, 0.9999));
    }
    SharedSamples samples;
    // Each round recovers the share of a link that the rows show.
    const double shown = std::pow(gappy.observed_shares().min(), 2);
    const auto rounds = static_cast<std::size_t>(std::clamp((4.0 / shown) - 2.0, 2.0, 100.0));
    for (std::size_t round = 0; round < rounds; ++round) {
        toolkit::draw_gaps(energy, evidence.rows, observed, context.random("tests").fork(round));
        samples = std::make_shared<const Samples>(variables, evidence.rows, complete);
        energy = sparse_energy(samples, point, context);
    }
    return {samples, energy};
}

} // namespace

PairTests test_spins(Evidence evidence, Context& context) {
    const auto [samples, energy] = fit_and_fill(evidence, context);
    const Sampling& sampling = evidence.sampling;
    const arma::mat& spins = samples->rows(RowFeatures::weights);
    const std::size_t width = spins.n_cols;
    const bool is_plain = sampling.weights.empty() && sampling.observed.empty();
    Predicted predicted{.spins = {},
                        .means = spins * energy.couplings,
                        .observed = sampling.observed,
                        .weights = sampling.weights,
                        .squared_weights = {}};
    if (sampling.weights.empty()) {
        predicted.weights.ones(spins.n_rows);
    }
    arma::mat residuals(spins.n_rows, width);
    context.parallel_for(width, [&](std::size_t i) {
        for (std::size_t row = 0; row < spins.n_rows; ++row) {
            // Beyond this a mean would round to ±1, and its field could not be taken back.
            constexpr double largest_field = 15.0;
            double& mean = predicted.means.at(row, i);
            const double field = std::clamp(mean + energy.fields[i], -largest_field, largest_field);
            mean = 1.0 - (2.0 / (1.0 + std::exp(2.0 * field)));
            if (sampling.observed.empty() || sampling.observed.at(row, i) != 0) {
                residuals.at(row, i) =
                    std::sqrt(predicted.weights[row]) * (spins.at(row, i) - mean);
            }
        }
    });
    const arma::vec& centre = samples->moments()->mean();
    const arma::mat& couplings = energy.couplings;
    arma::mat dependence = dependence_factors(residuals, sampling, context);
    add_cost_of_gaps(dependence, sampling.observed, [&](std::size_t i, std::size_t k) {
        return std::pow(std::tanh(couplings.at(i, k)), 2) * (1.0 - (centre[i] * centre[i])) *
               (1.0 - (centre[k] * centre[k]));
    });
    residuals.reset();
    if (is_plain) {
        const ising::DistinctRows& distinct = ising::distinct_rows(*samples);
        predicted.spins = spins.rows(distinct.indices);
        predicted.means = arma::mat(predicted.means.rows(distinct.indices));
        predicted.squared_weights = predicted.weights = distinct.weights * samples->count();
    } else {
        predicted.spins = spins;
        predicted.squared_weights = arma::square(predicted.weights);
    }

    PairTests tests{.domain = Domain::binary, .width = width, .pairs = {}};
    tests.pairs.resize(network::pair_count(width));
    context.parallel_for(width, [&](std::size_t j) {
        context.check_cancelled();
        for (std::size_t i = 0; i < j; ++i) {
            tests.pairs[place_of(i, j)] = predicted.outcomes(i, j, couplings.at(i, j), centre)
                                              .test(dependence.empty() ? 1.0 : dependence.at(i, j));
        }
    });
    set_q_values(tests.pairs);
    return tests;
}

} // namespace ebmlab::significance
