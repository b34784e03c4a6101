#include <ebmlab/source.hpp>

class MyPlugin final : public ebmlab::Source {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary("Gaussian variables in a chain, each correlated with its neighbours.");
        spec.param("n", &MyPlugin::n_, "The number of variables.").at_least(2);
        spec.param("samples", &MyPlugin::samples_, "The number of rows.").at_least(2);
        spec.param("correlation", &MyPlugin::correlation_, "Between neighbours.")
            .above(-1.0)
            .below(1.0);
        spec.provides<ebmlab::TrueCouplings, ebmlab::Population>();
    }

    [[nodiscard]] ebmlab::Dataset load(ebmlab::Context& context) const override {
        arma::mat covariance(n_, n_);
        for (std::size_t i = 0; i < n_; ++i) {
            for (std::size_t j = 0; j < n_; ++j) {
                covariance(i, j) = std::pow(correlation_, i > j ? i - j : j - i);
            }
        }
        const arma::mat rows =
            context.random("rows").normals(samples_, n_) * arma::chol(covariance);
        const auto variables = ebmlab::Variables::numbered(n_, ebmlab::Domain::real);

        ebmlab::Dataset data;
        data.samples = std::make_shared<const ebmlab::Samples>(variables, rows, ebmlab::Sampling{});
        data.truth.couplings = ebmlab::share(arma::inv_sympd(covariance));
        data.truth.population = std::make_shared<const ebmlab::Samples>(
            variables, ebmlab::Moments::of_covariance(arma::zeros(n_), covariance),
            arma::datum::inf, ebmlab::Sampling{});
        return data;
    }

private:
    std::size_t n_ = 20;
    std::size_t samples_ = 60;
    double correlation_ = 0.5;
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
