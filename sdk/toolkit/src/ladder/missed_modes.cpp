#include "ladder/missed_modes.hpp"

#include <ebmlab/toolkit/chains.hpp>
#include <ebmlab/toolkit/ladder.hpp>

namespace ebmlab::toolkit {
namespace {

/// Each unit's chance of being on where chains settle that start with all spins at `spin`.
arma::vec settled_chances(EnergyRef energy, double spin, std::size_t sweeps, const Random& random,
                          Context& context) {
    constexpr std::size_t count = 128;
    GibbsChains chains(energy, count, random);
    chains.start_from(arma::mat(1, energy.width(), arma::fill::value(spin)));
    chains.sweep(sweeps, context);
    const arma::mat rows = chains.rows(&context);
    arma::vec chances(rows.n_cols);
    for (std::size_t unit = 0; unit < rows.n_cols; ++unit) {
        chances[unit] =
            static_cast<double>(std::count(rows.begin_col(unit), rows.end_col(unit), 1.0)) /
            static_cast<double>(count);
    }
    return chances;
}

/// The log-probability of each row under independent units.
arma::vec independent_log_chances(const arma::mat& rows, const arma::vec& chances) {
    arma::vec logs(rows.n_rows);
    for (std::size_t unit = 0; unit < rows.n_cols; ++unit) {
        const double on = std::log(chances[unit]);
        const double off = std::log1p(-chances[unit]);
        for (std::size_t row = 0; row < rows.n_rows; ++row) {
            logs[row] += rows.at(row, unit) > 0.0 ? on : off;
        }
    }
    return logs;
}

} // namespace

double missed_log_weight(EnergyRef energy, const arma::mat& rows, const Estimate& log_z,
                         const Random& random, Context& context) {
    constexpr std::size_t count = 256;
    double missed = 0.0;
    // Levels have no order, and so no two extreme states to look from.
    if (energy.potts() != nullptr) {
        return missed;
    }
    for (const double spin : {-1.0, 1.0}) {
        Random own = random.fork(spin > 0.0 ? "on" : "off");
        const arma::vec chances = settled_chances(energy, spin, 32, own.fork("chains"), context);
        arma::mat drawn(count, rows.n_cols);
        for (std::size_t k = 0; k < drawn.n_elem; ++k) {
            drawn[k] = own.uniform() < chances[k / count] ? 1.0 : -1.0;
        }
        const arma::vec log_chances = independent_log_chances(drawn, chances);
        const arma::vec ratios = row_log_weights(energy, drawn, context) - log_chances;
        // By Jensen's inequality, for the region that the drawn rows cover.
        const double doubt = (arma::stddev(ratios) / std::sqrt(count)) + log_z.error.value_or(0.0);
        const double least_log_share = arma::mean(ratios) - log_z.value - (3.0 * doubt);

        const double edge = log_chances.min();
        const arma::vec found = independent_log_chances(rows, chances);
        const double share = static_cast<double>(std::ranges::count_if(
                                 found, [edge](double log_chance) { return log_chance >= edge; })) /
                             static_cast<double>(rows.n_rows);
        if (least_log_share > std::log((1.5 * share) + 0.02)) {
            missed = std::max(missed, least_log_share +
                                          std::log1p((1.0 - share) * std::exp(-least_log_share)));
        }
    }
    return missed;
}

bool jump_between_modes(EnergyRef energy, arma::mat& rows, const Random& random, Context& context) {
    if (energy.pairwise() == nullptr) {
        return false;
    }
    // No state is ruled out, so a chain can leave wherever it is.
    const auto settled = [&](double spin, std::string_view role) -> arma::vec {
        return arma::clamp(settled_chances(energy, spin, 8, random.fork(role), context), 0.004,
                           0.996);
    };
    const arma::vec off = settled(-1.0, "off");
    const arma::vec way = settled(1.0, "on") - off;
    if (arma::mean(arma::abs(way)) < 0.25) {
        return false;
    }
    // Each mode is wider than independent units are, most of all towards the other.
    const std::array<arma::vec, 4> modes{off, off + (0.2 * way), off + (0.7 * way), off + way};
    const auto log_ratios = [&](const arma::mat& states) -> arma::vec {
        arma::mat logs(states.n_rows, modes.size());
        for (std::size_t k = 0; k < modes.size(); ++k) {
            logs.col(k) = independent_log_chances(states, modes[k]);
        }
        const arma::vec largest = arma::max(logs, 1);
        logs.each_col() -= largest;
        return row_log_weights(energy, states, context) - largest -
               arma::log(arma::sum(arma::exp(logs), 1));
    };
    Random own = random.fork("jumps");
    arma::vec ratios = log_ratios(rows);
    arma::mat offers(arma::size(rows));
    constexpr int rounds = 12;
    for (int round = 0; round < rounds; ++round) {
        context.check_cancelled();
        for (std::size_t row = 0; row < rows.n_rows; ++row) {
            const arma::vec& chances = modes[own.below(modes.size())];
            for (std::size_t unit = 0; unit < rows.n_cols; ++unit) {
                offers.at(row, unit) = own.uniform() < chances[unit] ? 1.0 : -1.0;
            }
        }
        const arma::vec offered = log_ratios(offers);
        const arma::uvec taken =
            arma::find(arma::log(own.uniforms(rows.n_rows, 1)) < offered - ratios);
        rows.rows(taken) = offers.rows(taken);
        ratios.elem(taken) = offered.elem(taken);
    }
    return true;
}

} // namespace ebmlab::toolkit
