#include "common/descent/ladder_keeper.hpp"
#include "common/descent/moment_stop.hpp"

#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/sampler.hpp>
#include <ebmlab/toolkit/stepped_run.hpp>
#include <ebmlab/toolkit/trajectory.hpp>

namespace ebmlab {
namespace {

struct AscentOptions : toolkit::StepOptions {
    Use<Sampler> sampler{"exact"};
    bool symmetric = false;
    std::optional<double> tolerance;
    std::size_t window = 100;
    std::optional<double> average;
};

class AscentRun final : public toolkit::SteppedRun {
public:
    AscentRun(const AscentOptions& options, SharedState start, const Objective& objective,
              Context& context)
        : SteppedRun(options, std::move(start), objective, context), options_(options),
          chains_(options.sampler->start(state(), objective.samples(), context)),
          paced_(dynamic_cast<toolkit::PacedChains*>(chains_.get())),
          followed_(paced_ != nullptr ? parameters() : arma::vec()),
          average_(options.average ? parameters() : arma::vec()),
          window_(options.tolerance ? parameters().n_elem : 0) {
        if (options.symmetric && !state().as<Parameters>().layout().symmetric) {
            throw InputError("gradient_ascent: `symmetric` needs a model with a symmetric matrix "
                             "of couplings; remove it");
        }
        if (options.tolerance && !objective.samples().has_rows()) {
            throw Skipped("`tolerance` needs rows to measure the sampling error on, and the data "
                          "give only a covariance");
        }
        if (state().find<toolkit::Laddered>() != nullptr && objective.samples().has_rows()) {
            ladder_.emplace(state(), objective.samples(), context);
        }
    }

    void save(Archive& archive) const override {
        SteppedRun::save(archive);
        Archive chains;
        chains_->save(chains);
        archive.put_group("chains", chains);
        if (options_.tolerance) {
            window_.save(archive);
        }
        if (paced_ != nullptr) {
            archive.put_vector("followed", followed_);
        }
        if (options_.average) {
            archive.put_vector("average", average_);
        }
        if (ladder_) {
            ladder_->save(archive);
        }
    }

    void restore(const Archive& archive) override {
        SteppedRun::restore(archive);
        chains_->restore(archive.group("chains"));
        if (options_.tolerance) {
            window_.restore(archive);
        }
        if (paced_ != nullptr) {
            followed_ = archive.vector("followed", followed_.n_elem);
        }
        if (options_.average) {
            average_ = archive.vector("average", average_.n_elem);
        }
        if (ladder_) {
            ladder_->restore(archive, state());
        }
    }

private:
    /// The model's statistics. Paced chains may first have the last update taken back, by halves.
    arma::vec expectation(const arma::mat& batch, Context& context) {
        if (paced_ == nullptr) {
            return chains_->expectation(state(), batch, context);
        }
        // Late enough for few new errors, and in time for the training to mend the old ones.
        if (ladder_ && done() > 0 && done() == options_.steps * 3 / 4) {
            paced_->renew(*state().as<toolkit::Laddered>().with_rungs(ladder_->rungs()), context);
        }
        constexpr int most_halvings = 40;
        for (int halvings = 0; halvings < most_halvings; ++halvings) {
            toolkit::PacedChains::Pace pace = paced_->follow(state(), context);
            scale_rate(pace.factor, pace.ceiling);
            if (!pace.expectation.empty()) {
                followed_ = parameters();
                return std::move(pace.expectation);
            }
            move_to(towards(followed_, 0.5));
        }
        throw std::runtime_error(fmt::format(
            "the chains could not follow step {}, however short; lower `learning_rate`", done()));
    }

    /// `from`, moved by `share` of the way to the present parameters.
    [[nodiscard]] arma::vec towards(arma::vec from, double share) const {
        std::transform(from.begin(), from.end(), parameters().begin(), from.begin(),
                       [share](double old, double now) { return old + (share * (now - old)); });
        return from;
    }

    [[nodiscard]] double newest_share() const {
        return 1.0 / (1.0 + (options_.average.value_or(0.0) * static_cast<double>(done())));
    }

    [[nodiscard]] SharedState averaged() const {
        return options_.average
                   ? state().as<Parameters>().with_parameters(towards(average_, newest_share()))
                   : SteppedRun::checkpoint();
    }

    [[nodiscard]] SharedState checkpoint() const override {
        const SharedState model = averaged();
        return ladder_ ? model->as<toolkit::Laddered>().with_rungs(ladder_->rungs()) : model;
    }

    arma::vec direction(const arma::mat& batch, Context& context) override {
        arma::vec model = expectation(batch, context);
        if (ladder_ && descent::LadderKeeper::is_due(done())) {
            ladder_->offer(*averaged(), context);
        }
        if (options_.average) {
            average_ = towards(std::move(average_), newest_share());
        }
        const auto& gradient = state().as<LikelihoodGradient>();
        if (options_.batch) {
            data_ = gradient.statistics(batch, context);
        } else if (data_.empty() || !gradient.has_fixed_statistics()) {
            data_ = gradient.data_statistics(objective(), context);
        }
        if (!objective().penalties().empty()) {
            // With the model's side, so that a model that preconditions its gradient keeps the
            // optimum.
            model *= -1.0;
            add_penalties(model);
            model *= -1.0;
        }
        // Scaling a preconditioned gradient entry by entry, as Adam does, can point it downhill.
        arma::vec ascent = options_.update == toolkit::Rule::adam ? arma::vec(data_ - model)
                                                                  : gradient.ascent(data_, model);
        if (options_.tolerance) {
            window_.add(ascent, parameters());
        }
        if (options_.symmetric) {
            const std::size_t width = state().as<Parameters>().layout().rows;
            for (std::size_t i = 0; i < width; ++i) {
                ascent[i * (width + 1)] *= 0.5;
            }
        }
        return ascent;
    }

    std::optional<Ending> early_ending(Context& context) override {
        const bool last = done() == options_.steps;
        if (!options_.tolerance || (window_.count() < options_.window && !last)) {
            return std::nullopt;
        }
        const auto& gradient = state().as<LikelihoodGradient>();
        if (errors_.empty() || !gradient.has_fixed_statistics()) {
            errors_ = descent::sampling_errors(gradient, objective().samples(), context);
        }
        const double gap = window_.largest_gap(errors_);
        if (gap <= *options_.tolerance) {
            move_to(window_.mean_parameters());
            return Ending{.reason = fmt::format("after {} updates every moment was within {:.2g} "
                                                "sampling errors of the data's",
                                                done(), gap)};
        }
        if (last) {
            return Ending{.converged = false,
                          .reason = fmt::format("after {} updates a moment was still {:.3g} "
                                                "sampling errors from the data's; raise `steps`, "
                                                "or give the sampler more chains",
                                                done(), gap)};
        }
        window_.clear();
        return std::nullopt;
    }

    AscentOptions options_;
    std::unique_ptr<Chains> chains_;
    /// The same chains if they can pace the training, and the last parameters that they followed.
    toolkit::PacedChains* paced_;
    arma::vec followed_;
    arma::vec average_;
    std::optional<descent::LadderKeeper> ladder_;
    descent::Window window_;
    arma::vec data_;
    arma::vec errors_;
};

class GradientAscent final : public Trainer, public AscentOptions {
public:
    static void describe(Spec<GradientAscent>& spec) {
        spec.summary("Climbs the likelihood step by step, along the data's moments less the "
                     "model's, which a sampler supplies.");
        spec.cite("Ackley, Hinton and Sejnowski (1985), A learning algorithm for Boltzmann "
                  "machines, Cognitive Science 9");
        spec.cite("Kingma and Ba (2015), Adam: a method for stochastic optimization, ICLR");
        spec.needs<Parameters>().needs<LikelihoodGradient>().reads_penalties<Penalty>();
        spec.accepts(RowFeatures::weights | RowFeatures::categories);
        toolkit::describe_steps(spec);
        spec.param("per_variable", &GradientAscent::per_variable_,
                   "Divides `learning_rate` by the number of variables. Adam moves all couplings "
                   "of a variable at once, so its safe rate falls in that proportion.");
        spec.param("sampler", &AscentOptions::sampler, "Gives the model's moments at each update.")
            .providing<TrainingSampler>();
        spec.param("symmetric", &AscentOptions::symmetric,
                   "Treats J_ij and J_ji as one parameter, which halves the diagonal's step.");
        spec.param("tolerance", &AscentOptions::tolerance,
                   "Stops once every moment is within this many sampling errors of the data's. "
                   "Without it, all steps are taken.")
            .above(0.0);
        spec.param("window", &AscentOptions::window,
                   "With `tolerance`: the updates over which the moments are averaged before each "
                   "check. A run that stops keeps its mean parameters over them.")
            .at_least(1);
        spec.param("average", &AscentOptions::average,
                   "Each checkpoint is a running mean of the parameters over about this share of "
                   "the updates so far, which takes out the noise of batches and chains.")
            .above(0.0)
            .at_most(1.0);
        spec.param("init", &GradientAscent::init_,
                   "The eigenvalues of the first couplings: one number for all, or [low, high] to "
                   "draw each uniformly. Without it, the model chooses its start.");
        spec.choice("init_basis", &GradientAscent::init_basis_, {"data", "random"},
                    "The eigenvectors that go with a range in `init`: the covariance's, or random "
                    "ones, so that the start does not commute with it.");
    }

    void validate() const override {
        if (average && tolerance) {
            throw InputError(
                "`tolerance` keeps a mean of the parameters by itself; remove `average`");
        }
        const auto* range = init_range();
        if (range != nullptr && (range->size() != 2 || range->front() > range->back())) {
            throw InputError("`init` must be one number, or a range such as [0.1, 10]");
        }
        if (init_basis_ == InitBasis::random && range == nullptr) {
            throw InputError("`init_basis: random` needs a range such as `init: [0.1, 10]`, "
                             "because equal eigenvalues give one matrix in every basis");
        }
    }

    void refine(Traits& traits) const override {
        if (batch) {
            traits.accepts(RowFeatures::gaps);
        } else {
            traits.reads(Part::moments);
        }
        if (init_) {
            traits.needs<PrecisionModel>("`init` sets the eigenvalues of a precision");
        } else {
            traits.provides<WarmStart>();
        }
    }

    [[nodiscard]] std::unique_ptr<Run> start(const Problem& problem,
                                             Context& context) const override {
        AscentOptions options = *this;
        if (per_variable_) {
            options.learning_rate /= static_cast<double>(problem.objective.samples().width());
        }
        return std::make_unique<AscentRun>(options, first_state(problem, context),
                                           problem.objective, context);
    }

private:
    enum class InitBasis : std::uint8_t { data, random };

    [[nodiscard]] const std::vector<double>* init_range() const {
        return init_ ? std::get_if<std::vector<double>>(&*init_) : nullptr;
    }

    [[nodiscard]] SharedState first_state(const Problem& problem, Context& context) const {
        if (problem.start) {
            return problem.start;
        }
        if (!init_) {
            return problem.model.initial(problem.objective, context);
        }
        const auto& model = problem.model.as<PrecisionModel>();
        const Moments& moments = problem.objective.moments();
        const auto [offset, sign] = model.convention();
        arma::mat precision = first_couplings(moments, context.random("init"));
        precision.diag() -= offset;
        try {
            return model.from_precision(moments.mean(), precision / sign);
        } catch (const std::domain_error&) {
            throw InputError(fmt::format("gradient_ascent: this model needs `init` {} {}",
                                         sign > 0.0 ? "above" : "below", offset));
        }
    }

    [[nodiscard]] arma::mat first_couplings(const Moments& moments, Random random) const {
        const std::size_t width = moments.mean().n_elem;
        const auto* range = init_range();
        if (range == nullptr) {
            return std::get<double>(*init_) * arma::eye(width, width);
        }
        const arma::vec values =
            range->front() + ((range->back() - range->front()) * random.uniforms(width, 1));
        if (init_basis_ == InitBasis::data) {
            return moments.spectrum().basis->compose(values);
        }
        // The eigenvectors of a symmetric Gaussian matrix are uniformly distributed.
        const arma::mat noise = random.normals(width, width);
        return Spectrum::of(noise + noise.t()).basis->compose(values);
    }

    std::optional<std::variant<double, std::vector<double>>> init_;
    bool per_variable_ = false;
    InitBasis init_basis_ = InitBasis::data;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GradientAscent, "gradient_ascent");
