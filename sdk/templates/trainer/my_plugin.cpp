#include <ebmlab/capabilities/spectral.hpp>
#include <ebmlab/trainer.hpp>

class MyPluginRun final : public ebmlab::Run {
public:
    MyPluginRun(const ebmlab::Problem& problem, std::size_t steps)
        : model_(problem.model.as<ebmlab::PrecisionModel>()), moments_(problem.objective.moments()),
          steps_(static_cast<double>(steps)),
          precision_(arma::eye(arma::size(moments_.covariance())) /
                     arma::trace(moments_.covariance())) {}

    ebmlab::Step advance(ebmlab::Context& /*context*/) override {
        precision_ =
            arma::symmatu((2.0 * precision_) - (precision_ * moments_.covariance() * precision_));
        ++done_;
        ebmlab::Step step{.checkpoint = model_.from_precision(moments_.mean(), precision_),
                          .time = done_,
                          .progress = done_ / steps_};
        if (done_ == steps_) {
            step.ending = ebmlab::Ending{.reason = "took all steps"};
        }
        return step;
    }

    void save(ebmlab::Archive& archive) const override {
        archive.put_version(1);
        archive.put_number("done", done_);
        archive.put_matrix("precision", precision_);
    }
    void restore(const ebmlab::Archive& archive) override {
        archive.require_version(1);
        done_ = archive.number("done");
        precision_ = archive.matrix("precision", precision_.n_rows, precision_.n_cols);
    }

private:
    const ebmlab::PrecisionModel& model_;
    const ebmlab::Moments& moments_;
    double steps_;
    double done_ = 0.0;
    arma::mat precision_;
};

class MyPlugin final : public ebmlab::Trainer {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary("Inverts the covariance by Newton's iteration, strong modes first.");
        spec.param("steps", &MyPlugin::steps_, "Each is a checkpoint.").at_least(1).at_most(30);
        spec.needs<ebmlab::PrecisionModel>().reads(ebmlab::Part::moments);
    }

    [[nodiscard]] std::unique_ptr<ebmlab::Run> start(const ebmlab::Problem& problem,
                                                     ebmlab::Context& /*context*/) const override {
        if (problem.objective.moments().covariance().is_zero()) {
            throw ebmlab::Skipped("no variable varies");
        }
        return std::make_unique<MyPluginRun>(problem, steps_);
    }

private:
    std::size_t steps_ = 16;
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
