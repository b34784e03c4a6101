#include "common/score/parts.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/capabilities/score.hpp>
#include <ebmlab/capabilities/typical_region.hpp>
#include <ebmlab/toolkit/blocks.hpp>

// Langevin moves alone would leave each mode with the share of chains that started in its basin.
// So a population of chains is annealed from a broad Gaussian, and resampled by its weights.
// A state that knows its parts has each annealed on its own, from a Gaussian around it.
namespace ebmlab {
namespace {

/// How much wider the broad Gaussian is than the region that the state names.
constexpr double breadth = 1.5;

/// Chains move in coordinates y, with x = mean + y root, in which that Gaussian is standard.
struct Reference {
    arma::rowvec mean;
    arma::mat root;

    [[nodiscard]] arma::mat to_model(const arma::mat& positions) const {
        arma::mat rows = positions * root;
        rows.each_row() += mean;
        return rows;
    }
};

Reference reference_of(const State& state) {
    const auto* exact = state.find<ModelMoments>();
    const auto moments = exact ? exact->moments() : state.as<TypicalRegion>().typical_region();
    arma::vec variances = moments->covariance().diag();
    variances.replace(0.0, 1.0);
    const double padding = exact ? 1e-10 : 1e-2;
    arma::mat root;
    if (!arma::chol(root, moments->covariance() + (padding * arma::diagmat(variances)))) {
        root = arma::diagmat(arma::sqrt(arma::abs(variances)));
    }
    return {.mean = moments->mean().t(), .root = breadth * root};
}

/// Chains under the energy (1 - beta) |y|^2 / 2 + beta E.
class Ensemble {
public:
    Ensemble(const SmoothEnergy& energy, const Reference& reference, std::size_t size,
             Random random)
        : energy_(energy), reference_(reference), random_(random),
          now_(evaluate(random_.normals(size, reference.mean.n_elem))) {}

    [[nodiscard]] bool at_target() const { return beta_ >= 1.0; }
    [[nodiscard]] const arma::mat& positions() const { return now_.positions; }

    /// Raises beta as far as keeps most of the population's effective size, or else by `at_least`.
    void cool(double at_least) {
        constexpr double kept_fraction = 0.9;
        const arma::vec excess = now_.energies - now_.reference_energies;
        const auto weights_at = [&](double rise) {
            return arma::vec(arma::exp(-rise * (excess - excess.min())));
        };
        const auto keeps_enough = [&](const arma::vec& weights) {
            return std::pow(arma::mean(weights), 2) >=
                   kept_fraction * arma::mean(arma::square(weights));
        };
        double rise = 1.0 - beta_;
        while (rise > at_least && !keeps_enough(weights_at(rise))) {
            rise *= 0.8;
        }
        resample(weights_at(rise));
        beta_ = rise == 1.0 - beta_ ? 1.0 : beta_ + rise;
    }

    /// One Metropolis-adjusted move of every chain. Returns the fraction that was accepted.
    double move() {
        const std::size_t size = now_.positions.n_rows;
        // Steps of several sizes serve regions of several curvatures.
        const arma::vec steps = step_ * arma::exp(1.0 - (2.0 * random_.uniforms(size, 1)));
        const arma::mat noise = random_.normals(size, now_.positions.n_cols);
        const arma::mat force = tempered_force(now_);
        const arma::mat kick = noise + (force.each_col() % (0.5 * steps));
        const Points next = evaluate(now_.positions + (kick.each_col() % steps));
        const arma::mat return_noise = kick + (tempered_force(next).each_col() % (0.5 * steps));
        const arma::vec log_ratio =
            tempered_energy(now_) - tempered_energy(next) +
            (0.5 * arma::sum(arma::square(noise) - arma::square(return_noise), 1));
        // A ratio that is not a number compares false, which rejects the move.
        const arma::uvec accepted = arma::find(arma::log(random_.uniforms(size, 1)) < log_ratio);
        now_.copy(accepted, next, accepted);
        return static_cast<double>(accepted.n_elem) / static_cast<double>(size);
    }

    void move_and_adapt(std::size_t count) {
        constexpr double best_acceptance = 0.574;
        for (std::size_t i = 0; i < count; ++i) {
            step_ *= std::exp(move() - best_acceptance);
        }
    }

    /// From 0 to 1: how far chains have forgotten `earlier`, within their modes. By parts,
    /// -<y . score> is N in equilibrium, and -<earlier . score> falls from N to 0.
    [[nodiscard]] double forgetting(const arma::mat& earlier) const {
        return arma::accu((earlier - now_.positions) % now_.forces) /
               static_cast<double>(earlier.n_elem);
    }

private:
    struct Points {
        arma::mat positions;
        arma::vec reference_energies;
        arma::vec energies;
        arma::mat forces;

        void copy(const arma::uvec& to, const Points& other, const arma::uvec& from) {
            positions.rows(to) = other.positions.rows(from);
            reference_energies(to) = other.reference_energies(from);
            energies(to) = other.energies(from);
            forces.rows(to) = other.forces.rows(from);
        }
    };

    [[nodiscard]] Points evaluate(const arma::mat& positions) const {
        EnergyTerms terms = energy_.terms(reference_.to_model(positions));
        return {.positions = positions,
                .reference_energies = 0.5 * arma::sum(arma::square(positions), 1),
                .energies = std::move(terms.energy),
                .forces = terms.score * reference_.root.t()};
    }
    [[nodiscard]] arma::vec tempered_energy(const Points& points) const {
        return ((1.0 - beta_) * points.reference_energies) + (beta_ * points.energies);
    }
    [[nodiscard]] arma::mat tempered_force(const Points& points) const {
        return (beta_ * points.forces) - ((1.0 - beta_) * points.positions);
    }

    /// Systematic resampling into a random order, so that any few chains are a fair sample.
    void resample(const arma::vec& weights) {
        const std::size_t size = weights.n_elem;
        const arma::vec ends =
            arma::cumsum(weights) * (static_cast<double>(size) / arma::accu(weights));
        const double offset = random_.uniform();
        arma::uvec parents(size);
        std::size_t parent = 0;
        for (std::size_t i = 0; i < size; ++i) {
            while (parent + 1 < size && ends[parent] < static_cast<double>(i) + offset) {
                ++parent;
            }
            parents[i] = parent;
        }
        now_.copy(random_.permutation(size), Points(now_), parents);
    }

    const SmoothEnergy& energy_;
    const Reference& reference_;
    Random random_;
    Points now_;
    double beta_ = 0.0;
    double step_ = 0.5;
};

/// `samples` are in coordinates in which the state's typical region is standard.
void warn_if_astray(const arma::mat& samples, bool is_whole, Context& context) {
    const double spread =
        arma::norm(samples, "fro") / std::sqrt(static_cast<double>(samples.n_elem));
    const double offset = arma::abs(arma::mean(samples, 0)).max();
    if (spread > 2.0) {
        context.warn(fmt::format(
            "The samples spread {:.1f} times as wide as the training rows: the energy has valleys "
            "where there were no data. Transform skewed columns (log, rank_normal), stop training "
            "earlier, or confine the model more.",
            spread));
    } else if (is_whole && offset > 0.6) {
        context.warn(fmt::format(
            "The samples' mean lies {:.1f} standard deviations from that of the training rows. "
            "Score matching weighs separated clusters only roughly, unless the model is a "
            "mixture, as in the recipe `score`.",
            offset));
    }
}

/// Independent draws of an index, with these probabilities.
arma::uvec labels_by(const arma::vec& shares, std::size_t count, Random& random) {
    arma::uvec labels(count);
    for (arma::uword& label : labels) {
        for (double left = random.uniform(); label + 1 < shares.n_elem && left > shares[label];) {
            left -= shares[label++];
        }
    }
    return labels;
}

class Langevin final : public toolkit::StreamingSampler {
public:
    static void describe(Spec<Langevin>& spec) {
        spec.summary("Samples a smooth energy by annealed, Metropolis-adjusted Langevin chains "
                     "that adapt their step.");
        spec.cite("Roberts and Tweedie, Bernoulli 2, 341 (1996)");
        spec.param("chains", &Langevin::chains_,
                   "Chains annealed together. Each gives one sample; more weigh the modes better.")
            .at_least(128)
            .at_most(1e6);
        spec.param("steps", &Langevin::steps_, "Moves at each temperature.").at_least(1);
        spec.param("max_steps", &Langevin::max_steps_,
                   "The most moves spent on annealing, and again on waiting for equilibrium.")
            .at_least(1);
        spec.needs<SmoothEnergy>().needs<ModelMoments, TypicalRegion>();
    }

    void stream(const State& state, std::size_t count, Random random, Context& context,
                const toolkit::TakeRows& take) const override {
        const std::size_t width = reference_of(state).mean.n_elem;
        const auto* mixture = state.find<score::Parts>();
        // Enough populations to a block for many threads, and for each part's last one, of which
        // some rows go unused, to cost little.
        const std::size_t populations =
            std::max<std::size_t>(16, mixture == nullptr ? 0 : 4 * mixture->shares().n_elem);
        const toolkit::Blocks blocks(count, width, populations * chains_);
        // A move holds about this many copies of a population.
        constexpr std::size_t copies = 12;
        context.require_memory(
            sizeof(double) * static_cast<double>(width) *
                static_cast<double>((2 * blocks.rows_of(blocks.size() - 1)) + (copies * chains_)),
            "the samples and chains of langevin");
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            const Order order{.count = blocks.rows_of(block), .is_first = block == 0};
            const Random own = toolkit::Blocks::stream_of(block, random);
            take(mixture == nullptr ? draw_annealed(state, order, own, context)
                                    : draw_parts(*mixture, width, order, own, context));
        }
    }

private:
    struct Order {
        std::size_t count;
        /// Only the first block is compared with the training rows.
        bool is_first;
        bool is_whole = true;
    };

    [[nodiscard]] arma::mat draw_parts(const score::Parts& mixture, std::size_t width, Order order,
                                       Random random, Context& context) const {
        const arma::uvec labels = labels_by(mixture.shares(), order.count, random);
        arma::mat rows(order.count, width);
        context.parallel_for(mixture.shares().n_elem, [&](std::size_t part) {
            const arma::uvec places = arma::find(labels == part);
            rows.rows(places) = draw_annealed(
                *mixture.part(part),
                {.count = places.n_elem, .is_first = order.is_first, .is_whole = false},
                random.fork(part), context);
        });
        return rows;
    }

    [[nodiscard]] arma::mat draw_annealed(const State& state, Order order, const Random& random,
                                          Context& context) const {
        const std::size_t count = order.count;
        const Reference reference = reference_of(state);
        const std::size_t populations = (count + chains_ - 1) / chains_;
        arma::mat rows(count, reference.mean.n_elem);
        arma::uvec settled(populations);
        arma::mat first_population;
        context.parallel_for(populations, [&](std::size_t index) {
            Ensemble population(state.as<SmoothEnergy>(), reference, chains_, random.fork(index));
            const bool annealed = anneal(population, context);
            settled[index] = settle(population, context) && annealed ? 1 : 0;
            if (index == 0) {
                first_population = population.positions();
            }
            const std::size_t first = index * chains_;
            const std::size_t taken = std::min(chains_, count - first);
            rows.rows(first, first + taken - 1) =
                reference.to_model(population.positions().head_rows(taken));
        });
        if (!arma::all(settled)) {
            context.warn(fmt::format("The Langevin chains did not reach equilibrium within "
                                     "max_steps = {}, so the samples may not follow the model. "
                                     "Raise max_steps, or stop training earlier for a smoother "
                                     "energy.",
                                     max_steps_));
        }
        if (order.is_first && count > 0) {
            warn_if_astray(breadth * first_population, order.is_whole, context);
        }
        return rows;
    }

    /// False when the limit forced a last jump.
    bool anneal(Ensemble& population, Context& context) const {
        for (std::size_t spent = 0; !population.at_target(); spent += steps_) {
            context.check_cancelled();
            const bool in_time = spent < max_steps_;
            population.cool(in_time ? 1e-12 : 1.0);
            population.move_and_adapt(steps_);
            if (!in_time) {
                return false;
            }
        }
        return true;
    }

    /// Moves at a fixed step until the copies made by resampling have parted, then as long again.
    bool settle(Ensemble& population, Context& context) const {
        constexpr double enough = 0.85;
        const arma::mat start = population.positions();
        std::size_t spent = 0;
        for (; population.forgetting(start) < enough; ++spent) {
            if (spent == max_steps_) {
                return false;
            }
            context.check_cancelled();
            population.move();
        }
        for (std::size_t i = 0; i < spent + steps_; ++i) {
            context.check_cancelled();
            population.move();
        }
        // Chains that are still sliding towards a distant mode are far from the identity.
        return std::abs(population.forgetting(start) - 1.0) < 0.5;
    }

    std::size_t chains_ = 1024;
    std::size_t steps_ = 10;
    std::size_t max_steps_ = 5000;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Langevin, "langevin");
