#include "common/gaussian/flow.hpp"

#include <ebmlab/trainer.hpp>

namespace ebmlab {
namespace {

class FlowRun final : public Run {
public:
    FlowRun(const Problem& problem, arma::vec starts, std::vector<double> times)
        : model_(problem.model.as<PrecisionModel>()), objective_(problem.objective),
          flow_(objective_, model_.convention()), starts_(std::move(starts)),
          times_(std::move(times)) {}

    Step advance(Context& /*context*/) override {
        const double time = times_.at(done_++);
        Step step{.checkpoint = model_.from_modes(objective_.moments().mean(),
                                                  flow_.modes(objective_, starts_, time)),
                  .time = time,
                  .progress = static_cast<double>(done_) / static_cast<double>(times_.size())};
        if (done_ == times_.size()) {
            step.ending = Ending{.converged = true, .reason = "reached the last time"};
        }
        return step;
    }

    void save(Archive& archive) const override {
        archive.put_version(1);
        archive.put_number("done", static_cast<double>(done_));
    }
    void restore(const Archive& archive) override {
        archive.require_version(1);
        const double done = archive.number("done");
        if (std::isnan(done) || done < 0.0 || done > static_cast<double>(times_.size())) {
            throw InputError("the saved run does not match the times of spectral_flow");
        }
        done_ = static_cast<std::size_t>(done);
    }

private:
    const PrecisionModel& model_;
    const Objective& objective_;
    gaussian::Flow flow_;
    arma::vec starts_;
    std::vector<double> times_;
    std::size_t done_ = 0;
};

class SpectralFlow final : public Trainer {
public:
    static void describe(Spec<SpectralFlow>& spec) {
        spec.summary("Follows gradient ascent on the likelihood exactly, mode by mode: a whole "
                     "training curve for one eigendecomposition.");
        spec.cite("Catania, Decelle, Furtlehner, Seoane (2025), A theoretical framework for "
                  "overfitting in energy-based modeling");
        spec.param("init", &SpectralFlow::init_,
                   "The couplings' eigenvalues at time 0: one number, or [low, high] to draw each "
                   "uniformly. By default 1 for gebm and 0 for mean_field_bm, which is unit "
                   "variance.");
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
        if (times_ && (times_->empty() || std::ranges::adjacent_find(
                                              *times_, std::greater_equal{}) != times_->end())) {
            throw InputError("times must hold one or more times, in increasing order");
        }
    }

    void refine(Traits& traits) const override {
        if (init_range() == nullptr) {
            traits.provides<FixedSpectralFunction>();
        }
    }

    [[nodiscard]] std::unique_ptr<Run> start(const Problem& problem,
                                             Context& context) const override {
        arma::vec starts = start_precisions(problem, context);
        warn_of_scale(problem, context);
        return std::make_unique<FlowRun>(
            problem, std::move(starts),
            times_ ? *times_ : arma::conv_to<Range>::from(arma::logspace(-2, 4, 121)));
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
