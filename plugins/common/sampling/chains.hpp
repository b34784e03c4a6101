#pragma once

#include "common/sampling/sweeper.hpp"

namespace ebmlab::sampling {

/// Independent Markov chains under one energy, in float32. Rows are -1/+1, one per chain.
/// Results do not depend on the number of threads. Chains come in blocks of 32, so a multiple of
/// 32 wastes nothing.
class BinaryChains {
public:
    BinaryChains(BinaryChains&&) noexcept = default;
    BinaryChains& operator=(BinaryChains&&) noexcept = default;
    virtual ~BinaryChains() = default;

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t width() const { return tiles_.width(); }

    /// Goes on under other parameters of the same kind and shape, which are copied: on the threads
    /// of the context, if one is given. Throws std::domain_error if they are not finite.
    virtual void set_energy(EnergyRef energy, const Context* context = nullptr) = 0;

    /// Chain k starts from row k modulo the number of rows.
    void start_from(const arma::mat& rows);
    /// Starts from rows picked at random, each as often as any other, give or take one.
    void start_among(const arma::mat& rows);
    /// Fair coins.
    void start_random();

    /// One sweep updates each spin in turn, or the hidden layer and then the visible one.
    /// Many sweeps in one call are cheaper than as many calls.
    void sweep(std::size_t sweeps, Context& context) { advance(sweeps, false, context); }
    /// Sweeps at least once, and returns each chain's U, as Sweeper defines it.
    arma::vec sweep_and_measure(std::size_t sweeps, Context& context);

    /// count x N.
    [[nodiscard]] arma::mat rows(const Context* context = nullptr) const {
        return tiles_.rows(count_, context);
    }
    /// rows() * directions, in float32 and much faster. `directions` is N x K.
    [[nodiscard]] arma::mat project(const arma::mat& directions, Context& context) const;

    /// The states and the generators, but neither the energy nor an extra field.
    virtual void save(Archive& archive) const;
    virtual void restore(const Archive& archive);

protected:
    /// Starts from fair coins. Replica r of chain k is chain r * count + k of the tiles.
    BinaryChains(std::size_t width, std::size_t count, std::size_t replicas, Random random);

    virtual void advance(std::size_t sweeps, bool measure, Context& context) = 0;
    [[nodiscard]] Tiles& tiles() { return tiles_; }
    [[nodiscard]] Random& random() { return random_; }

private:
    std::size_t count_;
    std::size_t replicas_;
    Random random_;
    Tiles tiles_;
};

/// Throws InputError if the chains, with their rows, would not fit in memory.
void require_room(std::size_t count, std::size_t replicas, std::size_t width,
                  const Context& context);

/// Heat-bath chains.
class GibbsChains final : public BinaryChains {
public:
    GibbsChains(EnergyRef energy, std::size_t count, Random random);

    void set_energy(EnergyRef energy, const Context* context = nullptr) override;
    /// Adds field'v to the log-density, in the energy's own coding of v, as a visible bias does.
    /// It replaces the previous extra field and outlasts set_energy(). Empty removes it.
    void set_extra_field(const arma::vec& field);

private:
    void advance(std::size_t sweeps, bool measure, Context& context) override;

    double visible_step_;
    std::unique_ptr<const Sweeper> sweeper_;
    std::vector<Line> offsets_;
};

} // namespace ebmlab::sampling
