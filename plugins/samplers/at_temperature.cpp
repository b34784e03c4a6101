#include "common/thermal/phases.hpp"

#include <ebmlab/toolkit/blocks.hpp>

namespace ebmlab {
namespace {

class AtTemperature final : public toolkit::StreamingSampler {
public:
    static void describe(Spec<AtTemperature>& spec) {
        spec.summary("Draws from a binary model's law to the power 1/T, by heating or cooling "
                     "another sampler's rows. Hidden units are summed out first.");
        spec.cite(thermal::annealing_source);
        spec.needs<Pairwise, Bipartite>().needs<Likelihood>();
        spec.param("temperature", &AtTemperature::temperature_,
                   "T. Below 1, likely rows become likelier still.")
            .at_least(thermal::coldest)
            .at_most(thermal::hottest);
        spec.param("sampler", &AtTemperature::sampler_, "What draws the rows at temperature 1.");
        spec.param("chains", &AtTemperature::chains_,
                   "The fewest rows to take along. More weigh the clusters better.")
            .at_least(256)
            .at_most(1e7);
        spec.param("sweeps", &AtTemperature::sweeps_,
                   "Sweeps after each small change of temperature. Twenty times as many follow "
                   "the last.")
            .at_least(1)
            .at_most(1e6);
    }

    void stream(const State& state, std::size_t count, Random random, Context& context,
                const toolkit::TakeRows& take) const override {
        const toolkit::EnergyRef energy(state);
        energy.require_binary();
        const thermal::HeatBath bath(energy);
        const toolkit::Blocks blocks(std::max(count, chains_), energy.width(), chains_);
        thermal::Replicas::require_room(2 * blocks.rows_of(blocks.size() - 1), energy.width(),
                                        context);
        std::size_t block = 0;
        std::string doubt;
        toolkit::draw_in_blocks(
            *sampler_, state, blocks, random.fork("start"), context, [&](arma::mat rows) {
                const std::size_t wanted = std::min<std::size_t>(count, rows.n_rows);
                take(brought(state, bath, std::move(rows), wanted,
                             toolkit::Blocks::stream_of(block++, random), doubt, context));
            });
        if (!doubt.empty()) {
            context.warn(fmt::format("The samples may not be in equilibrium at temperature {}: {}.",
                                     temperature_, doubt));
        }
    }

private:
    /// `count` rows at the temperature, from `rows` at 1. Sets `doubt` unless it has one already.
    [[nodiscard]] arma::mat brought(const State& state, const thermal::HeatBath& bath,
                                    arma::mat rows, std::size_t count, const Random& random,
                                    std::string& doubt, Context& context) const {
        const arma::SizeMat size = arma::size(rows);
        const auto bring = [&](thermal::Replicas& replicas) {
            replicas.move_to(temperature_, sweeps_, context);
            // Copies of one row have to part.
            replicas.sweep(20 * sweeps_, context);
        };
        const bool heats = temperature_ > 1.0;
        // Only a comparison with cooled rows needs log Z.
        const Estimate log_z = heats ? thermal::log_z_of(state, bath, rows, context) : Estimate{};
        thermal::Replicas own(bath, std::move(rows), 1.0, log_z, random.fork("own"));
        bring(own);
        std::vector<thermal::Phase> phases{{.replicas = &own}};
        std::optional<thermal::Replicas> cooled;
        if (heats) {
            bring(cooled.emplace(
                thermal::Replicas::of_coins(bath, size.n_rows, size.n_cols, random.fork("coins"))));
            phases = thermal::phases_of(own, *cooled);
        }
        if (doubt.empty()) {
            doubt = thermal::doubt_about(phases);
        }
        return thermal::draw_from(phases, count, random.fork("choice"));
    }

    double temperature_ = 1.0;
    Use<Sampler> sampler_{"gibbs"};
    std::size_t chains_ = 4096;
    std::size_t sweeps_ = 2;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::AtTemperature, "at_temperature");
