#include <ebmlab/capabilities/likelihood.hpp>
#include <ebmlab/model.hpp>

/// p(s) is proportional to exp(h's). Its capabilities bring it trainers, samplers and metrics.
class MyPluginState final : public ebmlab::State,
                            public ebmlab::Likelihood,
                            public ebmlab::Parameters,
                            public ebmlab::LikelihoodGradient,
                            public ebmlab::ExactLaw {
public:
    explicit MyPluginState(arma::vec fields) : fields_(std::move(fields)) {}

    void save(ebmlab::Archive& archive) const override {
        archive.put_version(1);
        archive.put_vector("fields", fields_);
    }

    [[nodiscard]] ebmlab::Estimate log_likelihood(const ebmlab::Samples& samples,
                                                  ebmlab::Context& /*context*/) const override {
        const double log_z = arma::accu(arma::log(2.0 * arma::cosh(fields_)));
        return {.value = arma::dot(fields_, samples.moments()->mean()) - log_z};
    }

    [[nodiscard]] Layout layout() const override { return {.rows = fields_.n_elem, .columns = 1}; }
    [[nodiscard]] arma::vec parameters() const override { return fields_; }
    [[nodiscard]] ebmlab::SharedState with_parameters(const arma::vec& values) const override {
        return std::make_shared<const MyPluginState>(values);
    }

    [[nodiscard]] arma::vec statistics(const arma::mat& rows,
                                       ebmlab::Context& /*context*/) const override {
        return arma::mean(rows).t();
    }
    [[nodiscard]] arma::vec data_statistics(const ebmlab::Objective& objective,
                                            ebmlab::Context& /*context*/) const override {
        return objective.moments().mean();
    }
    [[nodiscard]] bool has_fixed_statistics() const override { return true; }

    [[nodiscard]] arma::vec exact_statistics(ebmlab::Context& /*context*/) const override {
        return arma::tanh(fields_);
    }
    [[nodiscard]] arma::mat exact_draw(std::size_t count, ebmlab::Random& random,
                                       ebmlab::Context& /*context*/) const override {
        const arma::mat thresholds = (2.0 * random.uniforms(count, fields_.n_elem)) - 1.0;
        return arma::sign(arma::tanh(fields_).t() - thresholds.each_row());
    }

private:
    arma::vec fields_;
};

class MyPlugin final : public ebmlab::Model {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary("Independent binary variables, with a field for each.");
        spec.provides<ebmlab::Likelihood, ebmlab::Parameters, ebmlab::LikelihoodGradient,
                      ebmlab::ExactLaw>();
    }

    [[nodiscard]] ebmlab::Domain domain() const override { return ebmlab::Domain::binary; }
    [[nodiscard]] Usage usage() const override {
        return {.sampler = "exact", .metric = "test_log_likelihood"};
    }
    [[nodiscard]] ebmlab::SharedState initial(const ebmlab::Objective& objective,
                                              ebmlab::Context& /*context*/) const override {
        return std::make_shared<const MyPluginState>(arma::zeros(objective.samples().width()));
    }
    [[nodiscard]] ebmlab::SharedState load(const ebmlab::Archive& archive,
                                           std::size_t width) const override {
        archive.require_version(1);
        return std::make_shared<const MyPluginState>(archive.vector("fields", width));
    }
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
