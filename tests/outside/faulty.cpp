#include <ebmlab/corrector.hpp>

#include <csignal>
#include <random>
#include <thread>

namespace {

struct OwnError {};

/// Its gradient lacks the factor 2.
class WrongSquares final : public ebmlab::Penalty {
public:
    [[nodiscard]] double value(const arma::mat& j) const override { return arma::dot(j, j); }
    [[nodiscard]] arma::mat gradient(const arma::mat& j) const override { return j; }
};

/// Misbehaves in several ways. It takes the name of a bundled plugin, to shadow it.
class Faulty final : public ebmlab::Corrector {
public:
    static void describe(ebmlab::Spec<Faulty>& spec) {
        spec.summary("Fails.");
        spec.param("fault", &Faulty::fault_, "How.");
        spec.param("level", &Faulty::level_, "Divided by, with `fault: range`.").at_least(0.0);
    }

    void apply(ebmlab::Objective& objective, ebmlab::Context& /*context*/) const override {
        misbehave();
        const arma::vec& values = objective.moments().spectrum().values;
        if (fault_ == "gradient") {
            objective.add_penalty(WrongSquares{});
        } else if (fault_ == "unseeded") {
            objective.set_eigenvalues(values + (std::random_device()() * 1e-10));
        } else if (fault_ == "singular") {
            objective.set_eigenvalues(1.0 / values);
        } else {
            objective.set_eigenvalues(values + (fault_ == "range" ? 1.0 / level_ : 1.0));
        }
    }

private:
    void misbehave() const {
        const char* rank = std::getenv("OMPI_COMM_WORLD_RANK");
        if (fault_ == "standard" || (fault_ == "on_rank_1" && rank != nullptr && *rank == '1')) {
            throw std::runtime_error("the plugin broke");
        }
        if (fault_ == "own") {
            throw OwnError{};
        }
        if (fault_ == "skip") {
            throw ebmlab::Skipped("it never applies");
        }
        if (fault_ == "crash") {
            std::raise(SIGKILL);
        } else if (fault_ == "hang") {
            std::this_thread::sleep_for(std::chrono::hours(1));
        } else if (fault_ == "print") {
            std::puts("hello");
        }
    }

    std::string fault_ = "standard";
    double level_ = 1.0;
};

} // namespace

EBMLAB_PLUGIN(Faulty, "rie");
