#include <ebmlab/transform.hpp>

class MyPluginMapping final : public ebmlab::Mapping {
public:
    explicit MyPluginMapping(const arma::vec& scales) : scales_(scales.t()) {}

    [[nodiscard]] arma::mat apply(const ebmlab::Samples& samples) const override {
        return arma::asinh(samples.rows().each_row() / scales_);
    }
    [[nodiscard]] arma::mat invert(const arma::mat& rows) const override {
        return arma::mat(arma::sinh(rows)).each_row() % scales_;
    }
    /// Keeps likelihoods in the file's units.
    [[nodiscard]] arma::vec log_jacobian(const arma::mat& rows) const override {
        const arma::mat squares = arma::square(rows);
        return -0.5 * arma::mean(arma::log(squares.each_row() + arma::square(scales_))).t();
    }
    [[nodiscard]] ebmlab::Variables describe(ebmlab::Variables input) const override {
        input.domain = ebmlab::Domain::real;
        return input;
    }
    void save(ebmlab::Archive& archive) const override {
        archive.put_version(1);
        archive.put_vector("scales", scales_.t());
    }

private:
    arma::rowvec scales_;
};

class MyPlugin final : public ebmlab::Transform {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary("Pulls heavy tails in with asinh.");
        spec.param("knee", &MyPlugin::knee_, "Where it starts to bend, in mean absolute values.")
            .above(0.0);
    }

    [[nodiscard]] std::unique_ptr<ebmlab::Mapping>
    learn(const ebmlab::Samples& samples, ebmlab::Context& /*context*/) const override {
        arma::vec sizes = arma::mean(arma::abs(samples.rows())).t();
        return std::make_unique<MyPluginMapping>(knee_ * sizes.replace(0.0, 1.0));
    }

    [[nodiscard]] std::unique_ptr<ebmlab::Mapping> load(const ebmlab::Archive& archive,
                                                        std::size_t width) const override {
        archive.require_version(1);
        return std::make_unique<MyPluginMapping>(archive.vector("scales", width));
    }

private:
    double knee_ = 2.0;
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
