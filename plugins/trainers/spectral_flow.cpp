#include "common/descent/timed_run.hpp"
#include "common/gaussian/flow.hpp"
#include "common/gaussian/paper.hpp"

#include <ebmlab/trainer.hpp>

namespace ebmlab {
namespace {

class SpectralFlow final : public Trainer {
public:
    static void describe(Spec<SpectralFlow>& spec) {
        spec.summary("Follows gradient ascent on the likelihood exactly, mode by mode: a whole "
                     "training curve for one eigendecomposition.");
        spec.cite(gaussian::overfitting_paper);
        spec.param("init", &SpectralFlow::init_,
                   "The couplings' eigenvalues at time 0: one number, or [low, high] to draw each "
                   "uniformly. By default 1 for gebm and 0 for mean_field_bm, which is unit "
                   "variance.")
            .at_least(-1e100)
            .at_most(1e100);
        spec.param("times", &SpectralFlow::times_,
                   "The times of the checkpoints, in increasing order. By default 20 per decade "
                   "from 0.01 to 10000, which suits variances near 1.")
            .at_least(0.0)
            .at_most(1e100);
        spec.needs<PrecisionModel>();
        spec.provides<Spectral>().starts_again();
        spec.reads(Part::moments).reads_penalties<SpectralPenalty>();
    }

    void validate() const override {
        if (const Range* range = init_range();
            range != nullptr && (range->size() != 2 || range->front() > range->back())) {
            throw InputError("init must be one number, or a range [low, high]");
        }
        if (times_) {
            descent::check_times(*times_);
        }
    }

    void refine(Traits& traits) const override {
        if (init_range() == nullptr) {
            traits.provides<FixedSpectralFunction>();
        }
    }

    [[nodiscard]] std::unique_ptr<Run> start(const Problem& problem,
                                             Context& context) const override {
        const auto& model = problem.model.as<PrecisionModel>();
        const Objective& objective = problem.objective;
        const gaussian::Flow flow(objective, model.convention());
        const arma::vec starts = start_precisions(problem, context);
        warn_of_scale(problem, context);
        return descent::timed_run(
            times_ ? *times_ : arma::conv_to<Range>::from(arma::logspace(-2, 4, 121)),
            [&model, &objective, flow, starts](double time, Context& /*context*/) {
                return model.from_modes(objective.moments().mean(),
                                        flow.modes(objective, starts, time));
            });
    }

private:
    using Range = std::vector<double>;

    [[nodiscard]] const Range* init_range() const {
        return init_ ? std::get_if<Range>(&*init_) : nullptr;
    }

    [[nodiscard]] arma::vec start_precisions(const Problem& problem, Context& context) const {
        if (!init_) {
            return {1.0};
        }
        const auto convention = problem.model.as<PrecisionModel>().convention();
        arma::vec starts = init_range() != nullptr ? arma::vec(*init_range())
                                                   : arma::vec{std::get<double>(*init_)};
        starts = (starts - convention.offset) / convention.sign;
        if (starts.min() <= 0.0) {
            throw InputError(fmt::format("spectral_flow: init must be {} {} for this model, or its "
                                         "covariance is not positive",
                                         convention.sign > 0.0 ? "above" : "below",
                                         convention.offset));
        }
        if (init_range() == nullptr) {
            return starts;
        }
        const std::size_t n = problem.objective.samples().width();
        return starts[0] + ((starts[1] - starts[0]) * context.random("init").uniforms(n, 1));
    }

    /// Early stopping shrinks towards the start, which only helps if that has the data's scale.
    void warn_of_scale(const Problem& problem, Context& context) const {
        const double variance = arma::mean(problem.objective.moments().spectrum().values);
        const bool unit_start =
            !init_ || (init_range() == nullptr && std::get<double>(*init_) == 1);
        if (unit_start && problem.model.domain() == Domain::real &&
            (variance < 0.1 || variance > 10.0)) {
            context.warn(fmt::format("spectral_flow starts from unit variance, but the data's mean "
                                     "variance is {:.3g}. Add the transform standardize, or set "
                                     "init and times to match.",
                                     variance));
        }
    }

    std::optional<std::variant<double, Range>> init_;
    std::optional<Range> times_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::SpectralFlow, "spectral_flow");
