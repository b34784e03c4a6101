#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/metric.hpp>

class MyPlugin final : public ebmlab::Metric {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary(
            "The largest error of a coupling between two variables, in the model's units.");
        spec.needs<ebmlab::Couplings>().needs<ebmlab::TrueCouplings>().better(
            ebmlab::Better::lower);
    }

    [[nodiscard]] ebmlab::Measurement measure(const ebmlab::Fit& fit,
                                              ebmlab::Context& /*context*/) const override {
        arma::mat errors = fit.state->as<ebmlab::Couplings>().couplings() - *fit.truth->couplings;
        errors.diag().zeros();
        return ebmlab::Measurement::number(arma::abs(errors).max());
    }
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
