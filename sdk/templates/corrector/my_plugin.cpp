#include <ebmlab/corrector.hpp>

class MyPlugin final : public ebmlab::Corrector {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary("Adds a constant to each eigenvalue of the covariance.");
        spec.param("level", &MyPlugin::level_, "The constant.").above(0.0);
        spec.reads(ebmlab::Part::moments).changes(ebmlab::Part::moments);
    }
    void apply(ebmlab::Objective& objective, ebmlab::Context& /*context*/) const override {
        objective.map_eigenvalues([level = level_](double c) {
            return ebmlab::Tangent{.value = c + level, .slope = 1.0};
        });
    }

private:
    double level_ = 0.1;
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
