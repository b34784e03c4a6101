#include "common/significance/centrality.hpp"

#include "common/potts/pseudolikelihood.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/gaussian.hpp>
#include <ebmlab/toolkit/gaps.hpp>

namespace ebmlab::significance {
namespace {

constexpr std::array dropped_shares{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75};
/// Random halves of the rows differ from the whole as the whole does from the truth.
constexpr std::size_t half_step = 4;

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
        const double flatness =
            tests.domain == Domain::real ? 1.0 - (test.estimate * test.estimate) : 1.0;
        for (std::size_t step = 0; step < dropped_shares.size(); ++step) {
            const double shift = wobble(step) * noise;
            if (std::abs(test.z + shift) * std::sqrt(1.0 - dropped_shares[step]) < least_z) {
                continue;
            }
            const double strength = test.estimate + (shift * test.error * flatness);
            for (const std::size_t node : {pair.first, pair.second}) {
                draw[0][step][node] += std::abs(strength);
                draw[1][step][node] += strength;
            }
        }
    });
    return draw;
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
        Centrality& own = measures[measure];
        own.stability = stability_of(own.values, draws, measure);
        for (std::size_t i = 0; measure < 2 && i < tests.width; ++i) {
            Values drawn;
            for (const Draw& draw : draws) {
                drawn.push_back(draw[measure][half_step][i]);
            }
            own.errors[i] = std::sqrt(std::max(0.0, covariance_of(drawn, drawn)));
        }
    }
    return measures;
}

} // namespace ebmlab::significance
