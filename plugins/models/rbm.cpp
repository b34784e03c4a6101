#include "common/rbm/damping.hpp"
#include "common/rbm/enumeration.hpp"
#include "common/rbm/layers.hpp"
#include "common/rbm/normalisation.hpp"
#include "common/rbm/rbms_files.hpp"
#include "common/rbm/seeds.hpp"

#include <ebmlab/capabilities/completion.hpp>
#include <ebmlab/model.hpp>
#include <ebmlab/toolkit/annealing.hpp>
#include <ebmlab/toolkit/gaps.hpp>
#include <ebmlab/toolkit/statistics.hpp>

namespace ebmlab {
namespace {

/// What all checkpoints of one training share.
struct Settings {
    bool biases = true;
    bool centered = true;
    /// Its base has the means of the training rows.
    toolkit::AnnealingOptions annealing;
    /// It comes from the training rows, so a loaded machine has none.
    rbm::Damping damping = {};
    /// Only the files of state version 1 have these, and they are never saved again.
    arma::mat seeds = {};
};

class RbmState final : public State,
                       public Bipartite,
                       public Parameters,
                       public LikelihoodGradient,
                       public Likelihood,
                       public ExactLaw,
                       public Completion,
                       public toolkit::Laddered,
                       public rbm::Normalisation,
                       public rbm::Seeds {
public:
    RbmState(BipartiteEnergy energy, std::shared_ptr<const Settings> settings)
        : energy_(std::move(energy)), settings_(std::move(settings)) {}

    [[nodiscard]] const BipartiteEnergy& bipartite_energy() const override { return energy_; }

    void save(Archive& archive) const override {
        archive.put_version(2);
        archive.put_matrix("weights", energy_.weights);
        archive.put_vector("visible_bias", energy_.visible_bias);
        archive.put_vector("hidden_bias", energy_.hidden_bias);
        archive.put_vector("data_means", settings_->annealing.base_means);
        toolkit::save_rungs(settings_->annealing.rungs, archive);
    }

    [[nodiscard]] arma::mat seeds() const override { return settings_->seeds; }

    [[nodiscard]] toolkit::AnnealingOptions annealing() const override {
        return settings_->annealing;
    }

    [[nodiscard]] SharedState with_rungs(toolkit::Rungs rungs) const override {
        auto settings = std::make_shared<Settings>(*settings_);
        settings->annealing.rungs = std::move(rungs);
        return std::make_shared<RbmState>(energy_, std::move(settings));
    }

    [[nodiscard]] Layout layout() const override { return {.rows = width(), .columns = hidden()}; }

    [[nodiscard]] arma::vec parameters() const override {
        return pack(energy_.weights, energy_.visible_bias, energy_.hidden_bias);
    }

    [[nodiscard]] SharedState with_parameters(const arma::vec& values) const override {
        if (values.n_elem != parameter_count()) {
            throw std::domain_error("the number of parameters does not fit the machine");
        }
        toolkit::require_bounded(values);
        const bool biases = settings_->biases;
        return std::make_shared<RbmState>(
            BipartiteEnergy{.weights = arma::mat(values.memptr(), width(), hidden()),
                            .visible_bias = biases ? visible_part(values) : energy_.visible_bias,
                            .hidden_bias = biases ? hidden_part(values) : energy_.hidden_bias,
                            .visible_units = energy_.visible_units,
                            .hidden_units = energy_.hidden_units,
                            .hidden_variance = energy_.hidden_variance},
            settings_);
    }

    [[nodiscard]] arma::vec statistics(const arma::mat& rows, Context& context) const override {
        return learnt_part(toolkit::bipartite_statistics(energy_, rows, context));
    }

    [[nodiscard]] arma::vec data_statistics(const Objective& objective,
                                            Context& context) const override {
        const Samples& data = objective.samples();
        if (energy_.hidden_units == HiddenUnits::gaussian &&
            (!data.has_rows() || data.count() > static_cast<double>(width()))) {
            return statistics_from_moments(data);
        }
        return statistics(data.evened().rows(), context);
    }

    [[nodiscard]] bool has_fixed_statistics() const override { return false; }

    /// The gradient of the same machine written in v - <v> and h - <h>, with the data's means.
    [[nodiscard]] arma::vec ascent(const arma::vec& data, const arma::vec& model) const override {
        if (!settings_->biases || !settings_->centered) {
            return data - model;
        }
        const arma::vec visible_mean = visible_part(data);
        const arma::vec hidden_mean = hidden_part(data);
        const arma::vec visible_gap = visible_mean - visible_part(model);
        const arma::vec hidden_gap = hidden_mean - hidden_part(model);
        arma::vec step(data.n_elem, arma::fill::none);
        const auto column_of = [&](std::size_t unit) {
            return arma::vec(step.memptr() + (unit * width()), width(), false, true);
        };
        // The visible biases lie where one more column would.
        arma::vec visible_step = column_of(hidden());
        visible_step = visible_gap;
        step.tail(hidden()) = hidden_gap;
        const auto centre = [&](std::size_t unit) {
            const double* of_data = data.memptr() + (unit * width());
            const double* of_model = model.memptr() + (unit * width());
            double* column = step.memptr() + (unit * width());
            const double gap = hidden_gap[unit];
            const double mean = hidden_mean[unit];
            for (std::size_t i = 0; i < visible_mean.n_elem; ++i) {
                column[i] =
                    of_data[i] - of_model[i] - ((gap * visible_mean[i]) + (mean * visible_gap[i]));
            }
        };
        const auto move_biases = [&](std::size_t unit) {
            const arma::vec column = column_of(unit);
            visible_step -= hidden_mean[unit] * column;
            step[step.n_elem - hidden() + unit] -= arma::dot(column, visible_mean);
        };
        // Unless damping comes between them, a column serves both while it is in the cache.
        const bool damps = settings_->damping.is_active();
        for (std::size_t unit = 0; unit < hidden(); ++unit) {
            centre(unit);
            if (!damps) {
                move_biases(unit);
            }
        }
        if (damps) {
            settings_->damping.apply(step, data, energy_);
            for (std::size_t unit = 0; unit < hidden(); ++unit) {
                move_biases(unit);
            }
        }
        return step;
    }

    [[nodiscard]] arma::vec exact_statistics(Context& context) const override {
        return learnt_part(rbm::Enumeration(energy_, context).statistics(context));
    }

    [[nodiscard]] arma::mat exact_draw(std::size_t count, Random& random,
                                       Context& context) const override {
        // A large draw comes back for each block.
        return enumeration_.get([&] { return rbm::Enumeration(energy_, context); })
            .draw(count, random);
    }

    void draw_gaps(arma::mat& rows, const arma::uchar_mat& observed, Random random) const override {
        toolkit::draw_gaps(energy_, rows, observed, random);
    }

    [[nodiscard]] Estimate log_z(Context& context) const override {
        return log_z_.get([&] {
            return rbm::Enumeration::is_quick(energy_)
                       ? Estimate{.value = rbm::Enumeration(energy_, context).log_z()}
                       : annealed_log_z(context);
        });
    }

    [[nodiscard]] Estimate log_likelihood(const Samples& samples, Context& context) const override {
        const double log_weight =
            samples.features() == RowFeatures::none
                ? rbm::mean_log_weight(energy_, samples.rows(), context)
                : toolkit::mean_observed_log_weight(energy_, samples, context);
        const Estimate normalisation = log_z(context);
        return {.value = log_weight - normalisation.value, .error = normalisation.error};
    }

private:
    [[nodiscard]] std::size_t width() const { return energy_.weights.n_rows; }
    [[nodiscard]] std::size_t hidden() const { return energy_.weights.n_cols; }
    [[nodiscard]] std::size_t parameter_count() const {
        return energy_.weights.n_elem + (settings_->biases ? width() + hidden() : 0);
    }

    [[nodiscard]] arma::vec visible_part(const arma::vec& values) const {
        return {values.memptr() + energy_.weights.n_elem, width()};
    }
    [[nodiscard]] arma::vec hidden_part(const arma::vec& values) const {
        return values.tail(hidden());
    }

    /// Drops the entries of the biases, unless they are learnt.
    [[nodiscard]] arma::vec learnt_part(arma::vec values) const {
        values.resize(parameter_count());
        return values;
    }
    [[nodiscard]] arma::vec pack(const arma::mat& matrix, const arma::vec& visible,
                                 const arma::vec& hidden) const {
        return learnt_part(arma::join_cols(arma::vectorise(matrix), visible, hidden));
    }

    /// The mean of a Gaussian hidden unit is linear in the spins, so two moments are enough.
    [[nodiscard]] arma::vec statistics_from_moments(const Samples& data) const {
        const rbm::Layer layer = rbm::Layer::visible(energy_);
        const arma::vec& mean = rbm::mean_spins(data);
        const arma::mat& pairs = *data.moments()->scatter_about(arma::vec(width()));
        const arma::mat slope = energy_.hidden_variance * layer.scale() * energy_.weights;
        const arma::rowvec intercept =
            energy_.hidden_variance * rbm::hidden_fields(energy_, arma::mat(1, width()));
        const arma::rowvec hidden_mean = intercept + (mean.t() * slope);
        arma::mat products = layer.scale() * ((mean * intercept) + (pairs * slope));
        products.each_row() += layer.offset() * hidden_mean;
        return pack(products, layer.from_spins(mean), hidden_mean.t());
    }

    [[nodiscard]] Estimate annealed_log_z(Context& context) const {
        const toolkit::Annealed& annealed = toolkit::annealed(*this, context);
        if (!annealed.warning.empty()) {
            context.warn(annealed.warning);
        }
        return annealed.log_z;
    }

    BipartiteEnergy energy_;
    std::shared_ptr<const Settings> settings_;
    Lazy<Estimate> log_z_;
    Lazy<rbm::Enumeration> enumeration_;
};

class Rbm final : public Model, public rbm::RbmsFiles {
public:
    static void describe(Spec<Rbm>& spec) {
        spec.summary("A restricted Boltzmann machine: two-valued variables that interact through "
                     "a layer of hidden units.");
        spec.cite("Melchior, Fischer and Wiskott (2016), How to Center Deep Boltzmann Machines");
        spec.provides<ForeignFiles>();
        spec.param("hidden", &Rbm::hidden_, "The number of hidden units.").at_least(1);
        spec.param("rows_per_hidden", &Rbm::rows_per_hidden_,
                   "Lowers `hidden` until each unit has this many training rows, but not below 4, "
                   "so that the machine cannot learn its rows by heart.")
            .above(0.0);
        spec.choice("hidden_units", &Rbm::hidden_units_, {"binary", "gaussian"},
                    "Whether a hidden unit is 0/1 or Gaussian.");
        spec.choice("visible_units", &Rbm::visible_units_, {"binary", "spin"},
                    "Whether the weights see the data as 0/1 or as -1/+1.");
        spec.param("hidden_variance", &Rbm::hidden_variance_,
                   "The variance of a Gaussian hidden unit; 1/N unless given.")
            .above(0.0);
        spec.param("biases", &Rbm::biases_,
                   "Learn biases, the visible ones from the data's log-odds; otherwise all are 0.");
        spec.param("centered", &Rbm::centered_,
                   "Follow the centred gradient, which keeps the data's mean out of the weights. "
                   "It needs biases, and Adam does without it.");
        spec.param(
                "damping", &Rbm::damping_,
                "Divides the centred gradient along each strong principal component of the data "
                "by its strength to this power. It also damps the hidden units' response to them. "
                "Clusters then no longer limit the learning rate.")
            .at_least(0.0)
            .at_most(1.0);
        spec.param("init", &Rbm::init_, "The standard deviation of the initial weights.")
            .above(0.0)
            .at_most(100.0);
        spec.param("seeds", &Rbm::seeds_, "Has no effect. The machines that 0.1.0 saved name it.")
            .at_least(0);
        spec.param("annealing_steps", &Rbm::annealing_steps_,
                   "Sweeps of the annealing along the ladder, which estimates the likelihood of a "
                   "machine too large to enumerate. A short ladder takes fewer.")
            .at_least(1);
        spec.param("annealing_chains", &Rbm::annealing_chains_, "The chains of that annealing.")
            .at_least(32);
        spec.provides<Bipartite, Parameters, LikelihoodGradient, Likelihood, ExactLaw, Completion,
                      toolkit::Laddered, rbm::Normalisation, rbm::Seeds>()
            .ignores(Part::moments);
    }

    void validate() const override {
        if (hidden_variance_ && hidden_units_ != HiddenUnits::gaussian) {
            throw InputError("`hidden_variance` is for Gaussian hidden units; remove it, or set "
                             "`hidden_units: gaussian`");
        }
    }

    [[nodiscard]] Domain domain() const override { return Domain::binary; }

    [[nodiscard]] SharedState initial(const Objective& objective, Context& context) const override {
        const Samples& data = objective.samples();
        const std::size_t hidden = hidden_for(data);
        // The weights, their gradient, two sets of statistics, the samplers' tables and the ladder.
        constexpr double bytes_per_weight = 40.0 * sizeof(double);
        context.require_memory(bytes_per_weight * static_cast<double>(data.width()) *
                                   static_cast<double>(hidden),
                               fmt::format("a machine with {} hidden units", hidden));
        BipartiteEnergy energy =
            unbiased(init_ * context.random("weights").normals(data.width(), hidden));
        arma::vec means = rbm::smoothed_mean_spins(data);
        if (biases_) {
            energy.visible_bias = rbm::Layer::visible(energy).fields_for(means);
        }
        Settings shared = settings(std::move(means));
        if (damping_ > 0.0 && biases_ && centered_) {
            shared.damping = rbm::Damping(data, damping_, rbm::Layer::visible(energy).scale());
        }
        return std::make_shared<RbmState>(std::move(energy),
                                          std::make_shared<Settings>(std::move(shared)));
    }

    [[nodiscard]] SharedState load(const Archive& archive, std::size_t width) const override {
        archive.require_version(2);
        const std::size_t hidden =
            rows_per_hidden_ ? std::clamp<std::size_t>(archive.matrix("weights").n_cols, 1, hidden_)
                             : hidden_;
        BipartiteEnergy energy = unbiased(archive.matrix("weights", width, hidden));
        energy.visible_bias = archive.vector("visible_bias", width);
        energy.hidden_bias = archive.vector("hidden_bias", hidden);
        const arma::vec& means = archive.vector("data_means", width);
        if (arma::abs(means).max() >= 1.0) {
            throw InputError(
                "the saved machine is damaged: `data_means` must lie between -1 and 1");
        }
        Settings shared = settings(means);
        shared.annealing.rungs = toolkit::load_rungs(archive, energy);
        if (archive.has("seeds")) {
            shared.seeds = archive.matrix("seeds", archive.matrix("seeds").n_rows, hidden_);
        }
        return std::make_shared<RbmState>(std::move(energy),
                                          std::make_shared<Settings>(std::move(shared)));
    }

    [[nodiscard]] Usage usage() const override {
        return {.sampler = "trajectory", .metric = "test_log_likelihood"};
    }

private:
    [[nodiscard]] std::size_t hidden_for(const Samples& data) const {
        constexpr double fewest = 4.0;
        const auto most = static_cast<double>(hidden_);
        return static_cast<std::size_t>(
            rows_per_hidden_ ? std::min(std::max(data.count() / *rows_per_hidden_, fewest), most)
                             : most);
    }

    [[nodiscard]] BipartiteEnergy unbiased(const arma::mat& weights) const {
        return {.weights = weights,
                .visible_bias = arma::vec(weights.n_rows),
                .hidden_bias = arma::vec(weights.n_cols),
                .visible_units = visible_units_,
                .hidden_units = hidden_units_,
                .hidden_variance =
                    hidden_variance_.value_or(1.0 / static_cast<double>(weights.n_rows))};
    }

    [[nodiscard]] Settings settings(arma::vec data_means) const {
        return {.biases = biases_,
                .centered = centered_,
                .annealing = {.chains = annealing_chains_,
                              .steps = annealing_steps_,
                              .base_means = std::move(data_means)}};
    }

    std::size_t hidden_ = 100;
    std::optional<double> rows_per_hidden_;
    HiddenUnits hidden_units_ = HiddenUnits::binary;
    VisibleUnits visible_units_ = VisibleUnits::binary;
    std::optional<double> hidden_variance_;
    bool biases_ = true;
    bool centered_ = true;
    double damping_ = 0.0;
    double init_ = 0.001;
    std::size_t seeds_ = 0;
    std::size_t annealing_steps_ = 1000;
    std::size_t annealing_chains_ = 256;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Rbm, "rbm");
