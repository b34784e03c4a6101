#include "common/significance/centrality.hpp"

#include "common/potts/pseudolikelihood.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/toolkit/gaps.hpp>

namespace ebmlab::significance {
namespace {

constexpr std::array dropped_shares{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75};

using Values = std::vector<double>;
/// By measure, and then by the share dropped.
using Draw = std::array<std::array<Values, dropped_shares.size()>, 3>;

/// The share of each variable's variance that the model predicts from the others.
Values predictabilities(const Fit& fit) {
    if (const auto* categorical = fit.state->find<Potts>()) {
        return potts::predictabilities(categorical->potts_energy(), fit.train());
    }
    if (const auto* held = fit.state->find<CouplingForm>();
        held != nullptr && fit.state->find<GaussianLaw>() != nullptr) {
        const arma::vec inflation =
            held->coupling_form().diagonal() % fit.state->as<ModelMoments>().moments()->variances();
        return arma::conv_to<Values>::from(arma::clamp(1.0 - (1.0 / inflation), 0.0, 1.0));
    }
    const auto& state = fit.state->as<Couplings>();
    const arma::mat& couplings = state.couplings();
    Values shares(couplings.n_cols);
    if (fit.model->domain() == Domain::real) {
        const auto* moments = fit.state->find<ModelMoments>();
        const arma::mat covariance =
            moments != nullptr ? moments->moments()->covariance() : arma::mat(arma::inv(couplings));
        for (std::size_t i = 0; i < shares.size(); ++i) {
            // A part of a constant sum follows from the others, whatever its links are.
            const bool is_part =
                arma::dot(couplings.unsafe_col(i), covariance.unsafe_col(i)) < 1.0 - 1e-5;
            shares[i] =
                is_part ? arma::datum::nan
                        : std::max(0.0, 1.0 - (1.0 / (couplings.at(i, i) * covariance.at(i, i))));
        }
        return shares;
    }
    const arma::mat& spins = toolkit::plain_spins(fit.given());
    const arma::mat pulls = spins * couplings;
    const arma::vec fields = state.fields();
    const auto count = static_cast<double>(spins.n_rows);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        double mean = 0.0;
        double squares = 0.0;
        for (const double pull : std::span(pulls.colptr(i), pulls.n_rows)) {
            const double field = pull + (fields.empty() ? 0.0 : fields[i]);
            const double expected = 1.0 - (2.0 / (1.0 + std::exp(2.0 * field)));
            mean += expected / count;
            squares += expected * expected / count;
        }
        shares[i] = std::clamp((squares - (mean * mean)) / (1.0 + 1e-12 - (mean * mean)), 0.0, 1.0);
    }
    return shares;
}

/// How far a statistic moves when a share of the rows is dropped, in its standard errors.
double wobble(std::size_t step) {
    return std::sqrt(dropped_shares[step] / (1.0 - dropped_shares[step]));
}

/// How far the estimate moves with its z.
double slope_of(const PairTest& test, Domain domain) {
    return test.error * (domain == Domain::real ? 1.0 - (test.estimate * test.estimate) : 1.0);
}

/// For each listed pair, the chance of enough noise to be found with some share of the rows.
std::vector<double> chances_to_pass(const PairTests& tests, double least_z) {
    std::vector<double> chances;
    tests.for_each_listed([&](const ListedPair& pair) {
        const double lack = (least_z * least_z) - (pair.z * pair.z);
        chances.push_back(std::isnan(lack) ? 0.0 : p_value_of(std::sqrt(std::max(lack, 0.0))));
    });
    return chances;
}

Draw draw_with_fewer_rows(const PairTests& tests, double least_z,
                          const std::vector<double>& chances, const Centrality& predictability,
                          Random random) {
    Draw draw;
    for (auto& measure : draw) {
        measure.fill(Values(tests.width));
    }
    for (std::size_t node = 0; node < tests.width; ++node) {
        const double own_noise = predictability.errors[node] * random.normal();
        for (std::size_t step = 0; step < dropped_shares.size(); ++step) {
            draw[2][step][node] = predictability.values[node] + (wobble(step) * own_noise);
        }
    }
    const double* chance = chances.data();
    tests.for_each_listed([&](const ListedPair& pair) {
        // Nearly all pairs stop here, so the noise is drawn as its p-value.
        const double rarity = random.uniform();
        if (rarity >= *chance++) {
            return;
        }
        const double noise = std::copysign(z_of(rarity), random.uniform() - 0.5);
        const PairTest test = tests.at(pair.first, pair.second);
        for (std::size_t step = 0; step < dropped_shares.size(); ++step) {
            const double shift = wobble(step) * noise;
            if (std::abs(test.z + shift) * std::sqrt(1.0 - dropped_shares[step]) < least_z) {
                continue;
            }
            const double strength = test.estimate + (shift * slope_of(test, tests.domain));
            for (const std::size_t node : {pair.first, pair.second}) {
                draw[0][step][node] += std::abs(strength);
                draw[1][step][node] += strength;
            }
        }
    });
    return draw;
}

/// What a pair adds to the variances of its variables' strength and expected influence. A random
/// half of the rows differs from the whole as the whole does from the truth.
std::array<double, 2> variances_in_a_half(const PairTest& test, double slope, double needed_z) {
    double squares = 0.0;
    std::array<double, 2> means{};
    for (const double sign : {-1.0, 1.0}) {
        // It is found with this sign if standard normal noise exceeds `lack`.
        const double lack = needed_z - (sign * test.z);
        const double chance = 0.5 * std::erfc(lack / std::numbers::sqrt2);
        const double density =
            std::exp(-0.5 * lack * lack) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
        const double size = sign * test.estimate;
        const double mean = (size * chance) + (slope * density);
        squares += (size * size * chance) + (2.0 * size * slope * density) +
                   (slope * slope * (chance + (lack * density)));
        means = {means[0] + mean, means[1] + (sign * mean)};
    }
    return {squares - (means[0] * means[0]), squares - (means[1] * means[1])};
}

void set_errors_of_sums(const PairTests& tests, double least_z,
                        std::array<Centrality, 3>& measures) {
    const double needed_z = std::numbers::sqrt2 * least_z;
    tests.for_each_listed([&](const ListedPair& pair) {
        constexpr double most_noise = 4.5;
        if (!(std::abs(pair.z) + most_noise > needed_z)) {
            return;
        }
        const PairTest test = tests.at(pair.first, pair.second);
        const std::array variances =
            variances_in_a_half(test, slope_of(test, tests.domain), needed_z);
        for (std::size_t measure = 0; measure < variances.size(); ++measure) {
            for (const std::size_t node : {pair.first, pair.second}) {
                measures[measure].errors[node] += std::max(variances[measure], 0.0);
            }
        }
    });
    for (Centrality& measure : std::span(measures).first(2)) {
        std::ranges::transform(measure.errors, measure.errors.begin(),
                               [](double variance) { return std::sqrt(variance); });
    }
}

double covariance_of(const Values& one, const Values& other) {
    const auto count = static_cast<double>(one.size());
    const double mean = std::reduce(one.begin(), one.end()) / count;
    double sum = 0.0;
    for (std::size_t i = 0; i < one.size(); ++i) {
        sum += (one[i] - mean) * other[i];
    }
    return sum / (count - 1.0);
}

double stability_of(const Values& values, const std::vector<Draw>& draws, std::size_t measure) {
    double stability = std::isnan(covariance_of(values, values)) ? arma::datum::nan : 0.0;
    for (std::size_t step = 0; step < dropped_shares.size(); ++step) {
        const auto alike = std::ranges::count_if(draws, [&](const Draw& draw) {
            const Values& drawn = draw[measure][step];
            return covariance_of(values, drawn) >
                   0.7 * std::sqrt(covariance_of(values, values) * covariance_of(drawn, drawn));
        });
        if (100 * alike < 95 * std::ssize(draws)) {
            break;
        }
        stability = dropped_shares[step];
    }
    return stability;
}

} // namespace

std::array<Centrality, 3> centralities(const Fit& fit, const PairTests& tests,
                                       const Discoveries& found, Context& context) {
    const Values zeros(tests.width);
    std::array<Centrality, 3> measures{
        {{.name = "strength", .values = zeros, .errors = zeros},
         {.name = "expected_influence", .values = zeros, .errors = zeros},
         {.name = "predictability", .values = predictabilities(fit), .errors = zeros}}};
    for (const network::Edge& edge : found.edges) {
        for (const std::size_t node : {edge.first, edge.second}) {
            measures[0].values[node] += std::abs(edge.strength);
            measures[1].values[node] += edge.strength;
        }
    }
    const double count = fit.given().effective_count();
    for (std::size_t i = 0; i < tests.width; ++i) {
        const double share = measures[2].values[i];
        measures[2].errors[i] = 2.0 * (1.0 - share) * std::sqrt((share + (0.5 / count)) / count);
    }

    std::vector<Draw> draws(
        std::clamp<std::size_t>(300'000 / network::pair_count(tests.width), 20, 200));
    const std::vector<double> chances = chances_to_pass(tests, found.least_z);
    const Random random = context.random("stability");
    context.parallel_for(draws.size(), [&](std::size_t index) {
        context.check_cancelled();
        draws[index] =
            draw_with_fewer_rows(tests, found.least_z, chances, measures[2], random.fork(index));
    });
    for (std::size_t measure = 0; measure < measures.size(); ++measure) {
        measures[measure].stability = stability_of(measures[measure].values, draws, measure);
    }
    set_errors_of_sums(tests, found.least_z, measures);
    return measures;
}

} // namespace ebmlab::significance
