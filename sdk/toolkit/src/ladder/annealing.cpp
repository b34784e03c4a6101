#include <ebmlab/toolkit/annealing.hpp>

#include "ladder/energies.hpp"
#include "ladder/missed_modes.hpp"
#include "ladder/path.hpp"
#include "sampling/drawing.hpp"

namespace ebmlab::toolkit {
namespace {

constexpr const char* missed_mode =
    "The model has a mode with nearly all units on or off, which annealing does not reach";

AnnealingOptions annealing_of(const State& state) {
    const auto* laddered = state.find<Laddered>();
    return laddered != nullptr ? laddered->annealing() : AnnealingOptions{};
}

void require_effort(const AnnealingOptions& options, std::size_t width, const Context& context) {
    if (options.chains < 2 || options.steps == 0) {
        throw std::invalid_argument("annealing needs at least two chains and one step");
    }
    require_room(options.chains, 2, width, context);
}

std::size_t steps_along(const Path& path, const AnnealingOptions& options) {
    constexpr double long_way = 8.0;
    const double share = std::clamp(path.length() / long_way, 0.02, 1.0);
    return static_cast<std::size_t>(std::ceil(share * static_cast<double>(options.steps)));
}

Estimate log_z_after(const Path& path, const Population& population) {
    const Estimate change = population.log_z_change();
    return {.value = path.base_log_z() + change.value, .error = change.error};
}

/// Whether Gibbs chains lose all trace of their states within a few sweeps, so that none is caught
/// in a cluster.
bool forgets_quickly(Population& chains, const Law& law, Context& context) {
    constexpr std::size_t sweeps = 32;
    chains.relax(law, sweeps, context);
    const arma::mat before = chains.rows(context);
    chains.relax(law, sweeps, context);
    const arma::mat after = chains.rows(context);
    arma::vec overlaps(before.n_rows);
    for (std::size_t unit = 0; unit < before.n_cols; ++unit) {
        const double mean = arma::mean(before.unsafe_col(unit));
        for (std::size_t chain = 0; chain < before.n_rows; ++chain) {
            overlaps[chain] += (before.at(chain, unit) - mean) * after.at(chain, unit);
        }
    }
    return arma::mean(overlaps) <= 2.5 * arma::stddev(overlaps) / std::sqrt(overlaps.n_elem);
}

} // namespace

Annealed anneal_log_z(EnergyRef energy, const AnnealingOptions& options, Random random,
                      Context& context) {
    require_effort(options, energy.width(), context);
    const Path path(energy, options, random.fork("path"), context);
    Population population = path.climb(options.chains, steps_along(path, options), random, context);
    Annealed result{
        .log_z = log_z_after(path, population), .warning = {}, .families = population.families()};
    population.resample();
    result.rows = population.rows(context);

    constexpr double fewest_families = 8.0;
    if (const double missed =
            missed_log_weight(energy, result.rows, result.log_z, random.fork("modes"), context);
        missed > 0.0) {
        result.log_z = {.value = result.log_z.value + missed,
                        .error = std::hypot(*result.log_z.error, missed)};
        result.warning = fmt::format("{}, so its likelihood is only an upper bound.", missed_mode);
    } else if (result.families < fewest_families) {
        result.warning = "A few annealing chains carry nearly all the weight, so the likelihood "
                         "may be too high by more than its error; raise the model's "
                         "`annealing_steps`.";
    }
    return result;
}

const Annealed& annealed(const State& state, Context& context) {
    return state.memo().get<Annealed>("", [&] {
        return anneal_log_z(state, annealing_of(state), context.random("annealing"), context);
    });
}

Estimate reverse_log_z(EnergyRef energy, const AnnealingOptions& options, const arma::mat& rows,
                       Random random, Context& context) {
    require_effort(options, energy.width(), context);
    if (rows.is_empty() || rows.n_cols != energy.width()) {
        throw std::invalid_argument("reverse annealing needs rows of the energy's width");
    }
    const Path path(energy, options, random.fork("path"), context);
    Population population(options.chains, energy, random.fork("chains"));
    arma::uvec chosen(population.count());
    chosen.imbue([&] { return random.below(rows.n_rows); });
    population.tiles().set_rows(rows.rows(chosen));
    const std::size_t steps = steps_along(path, options);
    population.relax(Law(energy, context), steps, context);
    path.descend(population, steps, context);
    const Estimate change = population.log_z_change();
    return {.value = path.base_log_z() - change.value, .error = change.error};
}

Draw draw_annealed(const State& state, std::size_t count, const Random& random, Context& context,
                   const ClimbOptions& options) {
    Draw draw;
    arma::mat rows = gather_rows(count, context, [&](const TakeRows& take) {
        draw = stream_annealed(state, count, random, context, options, take);
    });
    draw.rows = std::move(rows);
    return draw;
}

Draw stream_annealed(const State& state, std::size_t count, const Random& random, Context& context,
                     const ClimbOptions& options, const TakeRows& take) {
    constexpr std::size_t fewest_chains = 1024;
    constexpr std::size_t small_model_chains = 32768;
    constexpr double fewest_families = 32.0;
    const EnergyRef energy(state);
    const AnnealingOptions way = annealing_of(state);
    const std::size_t affordable =
        affordable_chains(energy, 1.2e9, fewest_chains, small_model_chains);
    const bool is_small =
        affordable_chains(energy, 5e8, 0, small_model_chains) == small_model_chains;
    const std::size_t chains =
        std::min(options.chains.value_or(affordable), std::max(count, 2 * fewest_chains));
    require_room(chains, 2, energy.width(), context);

    Path path(energy, way, random.fork("path"), context);
    const Law law(energy, context);
    // For a large model that mixes well, plain chains are as good and far cheaper.
    if (!is_small && forgets_quickly(path.scouts(), law, context)) {
        GibbsChains plain = chains_to_draw(energy, count, {}, random.fork("plain"));
        if (const Equilibration brief =
                equilibrate(plain, std::min<std::size_t>(options.max_sweeps, 128), context);
            brief.agreed) {
            hand_out_rows(plain, brief, count, context, take);
            return {.rows = {}, .equilibration = brief};
        }
    }

    // The variance of a chain's log-weight is about length² / steps, times its relaxation time.
    const double effort = is_small ? 2.0 : 1.0;
    const auto steps = static_cast<std::size_t>(
        std::min(effort * (32.0 + (path.length() * (path.length() + 16.0))),
                 static_cast<double>(options.max_sweeps)));
    Population population = path.climb(chains, steps, random, context);
    const Estimate log_z = log_z_after(path, population);
    Draw draw{.rows = {},
              .equilibration = {.agreed = false, .sweeps = steps, .warning = {}},
              .families = population.families()};
    population.resample();
    double missed = 0.0;
    for (std::size_t first = 0; first < count; first += population.count()) {
        population.relax(law, std::max<std::size_t>(8, steps / 32), context);
        arma::mat rows = population.rows(context);
        if (first == 0) {
            missed = missed_log_weight(energy, rows, log_z, random.fork("modes"), context);
            if (missed == 0.0 && jump_between_modes(energy, rows, random.fork("jumps"), context)) {
                population.tiles().set_rows(rows);
            }
        }
        rows.resize(std::min(population.count(), count - first), rows.n_cols);
        take(std::move(rows));
    }
    if (missed > 0.0) {
        draw.equilibration.warning =
            fmt::format("{}, so the samples do not follow the model.", missed_mode);
    } else if (draw.families < fewest_families) {
        draw.equilibration.warning =
            fmt::format("After {} sweeps the samples descend from too few chains (about {:.0f}), "
                        "so their clusters "
                        "may not have the model's shares; more `chains` or `max_sweeps` may help.",
                        steps, draw.families);
    }
    draw.equilibration.agreed = draw.equilibration.warning.empty();
    return draw;
}

} // namespace ebmlab::toolkit
