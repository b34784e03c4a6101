#pragma once

#include <ebmlab/context.hpp>
#include <ebmlab/spec.hpp>

namespace ebmlab {

/// What a sampler keeps between the updates of one training.
class Chains {
public:
    Chains() = default;
    Chains(const Chains&) = delete;
    Chains& operator=(const Chains&) = delete;
    virtual ~Chains() = default;

    /// Advances under `state`, and estimates its mean of LikelihoodGradient::statistics().
    /// `batch` holds this update's training rows, and is empty when only moments are known.
    virtual arma::vec expectation(const State& state, const arma::mat& batch, Context& context) = 0;
    virtual void save(Archive& archive) const = 0;
    virtual void restore(const Archive& archive) = 0;
};

/// Draws from a model, or gives its exact moments.
class Sampler : public Plugin {
public:
    static constexpr Kind kind = Kind::sampler;

    /// Equilibrated samples, `count` x N, in the model's units. Warns if equilibrium is in doubt.
    [[nodiscard]] virtual arma::mat draw(const State& state, std::size_t count, Random random,
                                         Context& context) const = 0;
    /// Starts the chains of a training on `data`. Override it, and provide TrainingSampler.
    [[nodiscard]] virtual std::unique_ptr<Chains>
    start(const State& /*state*/, const Samples& /*data*/, Context& /*context*/) const {
        throw Skipped("this sampler only draws samples, and cannot serve a trainer");
    }
};

struct TrainingSampler {
    static constexpr Capability capability{"ebmlab.training_sampler/1",
                                           "a sampler that gives expectations during training"};
};

} // namespace ebmlab
