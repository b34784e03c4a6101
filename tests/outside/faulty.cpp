#include <ebmlab/corrector.hpp>

namespace {

struct OwnError {};

/// Misbehaves in several ways. It takes the name of a bundled plugin, to shadow it.
class Faulty final : public ebmlab::Corrector {
public:
    static void describe(ebmlab::Spec<Faulty>& spec) {
        spec.summary("Fails.");
        spec.param("fault", &Faulty::fault_, "How.").one_of({"standard", "own", "undeclared"});
    }
    void apply(ebmlab::Objective& objective, ebmlab::Context& /*context*/) const override {
        if (fault_ == "standard") {
            throw std::runtime_error("the plugin broke");
        }
        if (fault_ == "own") {
            throw OwnError{};
        }
        objective.set_eigenvalues(objective.moments().spectrum().values + 1.0);
    }

private:
    std::string fault_ = "standard";
};

} // namespace

EBMLAB_PLUGIN(Faulty, "rie");
