#include <ebmlab/toolkit/equilibrium.hpp>

#include "sampling/drawing.hpp"
#include "sampling/packing.hpp"

namespace ebmlab::toolkit {
namespace {

/// The means over some chains of the activity, the energy and each unit, with their variances.
struct Summary {
    arma::vec means;
    arma::vec variances;
};

/// The first two entries of a summary, which belong to no single unit.
constexpr std::size_t collective = 2;

/// Summarises every second chain from `first` on.
Summary summarise(const arma::mat& observed, std::size_t first) {
    Summary summary{arma::vec(observed.n_cols), arma::vec(observed.n_cols)};
    const auto count = static_cast<double>(pieces(observed.n_rows - first, 2));
    for (std::size_t k = 0; k < observed.n_cols; ++k) {
        const double origin = observed.at(first, k);
        double sum = 0.0;
        double squares = 0.0;
        for (std::size_t chain = first; chain < observed.n_rows; chain += 2) {
            const double value = observed.at(chain, k) - origin;
            sum += value;
            squares += value * value;
        }
        summary.means[k] = origin + sum / count;
        summary.variances[k] = (squares - sum * sum / count) / (count * (count - 1.0));
    }
    return summary;
}

bool agree(const Summary& one, const Summary& other) {
    // The largest of N normal deviates is near sqrt(2 log N).
    const double unit_limit = 2.0 + std::sqrt(2.0 * std::log(one.means.n_elem));
    for (std::size_t k = 0; k < one.means.n_elem; ++k) {
        const double error = std::sqrt(one.variances[k] + other.variances[k]);
        const double rounding = 1e-6 * std::abs(one.means[k]);
        if (std::abs(one.means[k] - other.means[k]) >
            (k < collective ? 3.0 : unit_limit) * error + rounding) {
            return false;
        }
    }
    return true;
}

struct Halves {
    Summary from_off;
    Summary from_on;
};

Halves sweep_and_summarise(MarkovChains& chains, std::size_t sweeps, Context& context) {
    const arma::vec energies = chains.sweep_and_measure(sweeps, context);
    const arma::mat rows = chains.rows(&context);
    const arma::mat totals = arma::join_rows(arma::mean(rows, 1), energies);
    const auto half = [&](std::size_t first) {
        const Summary of_all = summarise(totals, first);
        const Summary of_units = summarise(rows, first);
        return Summary{arma::join_cols(of_all.means, of_units.means),
                       arma::join_cols(of_all.variances, of_units.variances)};
    };
    return {half(0), half(1)};
}

std::string disagreement(const Halves& halves, std::size_t sweeps) {
    const auto percent_on = [](const Summary& half) { return 50.0 * (half.means[0] + 1.0); };
    const std::string finding =
        agree(halves.from_off, halves.from_on)
            ? fmt::format("The chains are still drifting after {} sweeps", sweeps)
            : fmt::format(
                  "Chains started all-off and all-on still disagree after {} sweeps ({:.1f}% "
                  "and {:.1f}% of their units are on)",
                  sweeps, percent_on(halves.from_off), percent_on(halves.from_on));
    return finding + ", so the samples may not follow the model; more sweeps or parallel tempering "
                     "may help.";
}

} // namespace

Equilibration equilibrate(MarkovChains& chains, std::size_t max_sweeps, Context& context) {
    if (chains.count() < 4) {
        throw std::invalid_argument("a check of equilibrium needs at least four chains");
    }
    chains.start_apart();
    std::size_t sweeps = 4;
    Halves before = sweep_and_summarise(chains, sweeps, context);
    while (sweeps < max_sweeps) {
        // A short last stretch would show no drift.
        const std::size_t more = 3 * sweeps > max_sweeps ? max_sweeps - sweeps : sweeps;
        Halves now = sweep_and_summarise(chains, more, context);
        sweeps += more;
        if (agree(now.from_off, now.from_on) && agree(now.from_off, before.from_off) &&
            agree(now.from_on, before.from_on)) {
            chains.sweep(sweeps, context);
            return {.agreed = true, .sweeps = sweeps, .warning = {}};
        }
        before = std::move(now);
    }
    return {.agreed = false,
            .sweeps = sweeps,
            .warning =
                chains.is_binary()
                    ? disagreement(before, sweeps)
                    : fmt::format(
                          "The chains have not forgotten their starts after {} sweeps, so the "
                          "samples may not follow the model; the sampler `trajectory` may help.",
                          sweeps)};
}

GibbsChains chains_to_draw(EnergyRef energy, std::size_t count, const DrawOptions& options,
                           Random random) {
    return {energy, std::min(options.chains, std::max(count, enough_chains_to_check)), random};
}

void hand_out_rows(MarkovChains& chains, const Equilibration& equilibration, std::size_t count,
                   Context& context, const TakeRows& take) {
    // Chains that agreed had forgotten even the extreme starts half-way. For the others no spacing
    // within reach makes rows independent, so little is spent on it.
    const std::size_t spacing = pieces(equilibration.sweeps, equilibration.agreed ? 2 : 32);
    for (std::size_t first = 0; first < count; first += chains.count()) {
        if (first > 0) {
            chains.sweep(spacing, context);
        }
        arma::mat rows = chains.rows(&context);
        rows.resize(std::min(chains.count(), count - first), rows.n_cols);
        take(std::move(rows));
    }
}

Equilibration stream_equilibrated(MarkovChains& chains, std::size_t count, std::size_t max_sweeps,
                                  Context& context, const TakeRows& take) {
    Equilibration equilibration = equilibrate(chains, max_sweeps, context);
    hand_out_rows(chains, equilibration, count, context, take);
    return equilibration;
}

Equilibration stream_equilibrated(EnergyRef energy, std::size_t count, Random random,
                                  Context& context, const DrawOptions& options,
                                  const TakeRows& take) {
    GibbsChains chains = chains_to_draw(energy, count, options, random);
    return stream_equilibrated(chains, count, options.max_sweeps, context, take);
}

Draw draw_equilibrated(MarkovChains& chains, std::size_t count, std::size_t max_sweeps,
                       Context& context) {
    Equilibration equilibration;
    arma::mat rows = gather_rows(count, context, [&](const TakeRows& take) {
        equilibration = stream_equilibrated(chains, count, max_sweeps, context, take);
    });
    return {.rows = std::move(rows), .equilibration = std::move(equilibration)};
}

Draw draw_equilibrated(EnergyRef energy, std::size_t count, Random random, Context& context,
                       const DrawOptions& options) {
    GibbsChains chains = chains_to_draw(energy, count, options, random);
    return draw_equilibrated(chains, count, options.max_sweeps, context);
}

} // namespace ebmlab::toolkit
