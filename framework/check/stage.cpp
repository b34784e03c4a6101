#include "check/stage.hpp"

#include "pipeline/pipeline.hpp"
#include "run/training.hpp"

namespace ebmlab::host::check {

SharedSamples with_flaw(const SharedSamples& samples, Flaw flaw) {
    if (flaw == Flaw::none) {
        return samples;
    }
    if (flaw == Flaw::three_rows) {
        return samples->subset({0, 1, 2});
    }
    if (flaw == Flaw::no_rows) {
        return std::make_shared<const Samples>(samples->variables(), samples->moments(),
                                               samples->count(), samples->sampling());
    }
    arma::mat rows = samples->rows();
    Sampling sampling = samples->sampling();
    if (flaw == Flaw::constant_column) {
        rows.col(0).fill(rows(0, 0));
    } else if (flaw == Flaw::twin_columns) {
        rows.col(0) = rows.col(rows.n_cols - 1);
    } else if (samples->variables().domain == Domain::real) {
        rows += 1e6;
    }
    sampling.center = true;
    return std::make_shared<const Samples>(samples->variables(), std::move(rows), sampling);
}

Stage::Stage(const Subject& subject, const Scene& scene, Flaw flaw, std::size_t threads)
    : subject_(subject.configured(scene)), flaw_(flaw), machine_(subject.registry(), threads),
      context_(machine_, {}) {
    if (!scene.pipeline.is_null()) {
        experiment_ = Pipeline(scene.cast(), subject.registry()).experiment(0);
    }
}

SharedSamples Stage::plain_rows(std::size_t count, std::string_view role) const {
    if (!experiment_.estimators.empty()) {
        return partition().rows().train;
    }
    constexpr std::size_t width = 4;
    Random random = context_.random(role);
    arma::mat rows = 0.4 * random.normals(count, width);
    rows.each_col() += 0.3 * random.normals(count, 1);
    return with_flaw(std::make_shared<const Samples>(Variables::numbered(width, Domain::real),
                                                     arma::mat(arma::exp(rows)), Sampling{}),
                     flaw_);
}

const Method& Stage::method() const {
    return experiment_.estimators.front().candidates.front();
}

std::unique_ptr<Partition> Stage::load(const Experiment& experiment) const {
    DataLoader::Data data = DataLoader(machine_).load(experiment, 0);
    data.rows.train = with_flaw(data.rows.train, flaw_);
    return std::make_unique<Partition>(machine_, StreamKey{.seed = experiment.seed}, data.rows,
                                       std::move(data.truth));
}

const Partition& Stage::partition() const {
    return *partition_.get([&] { return load(experiment_); });
}

const Prepared& Stage::data() const {
    return partition().prepared(method().prepare, method().model.as<Model>().domain());
}

Fit Stage::fit() const {
    return train({.method = &method(), .partition = &partition()}).fit;
}

} // namespace ebmlab::host::check
