#pragma once

#include "common/sampling/chains.hpp"

namespace ebmlab::sampling {

/// Parallel tempering: each chain has replicas at evenly spaced inverse temperatures from 1 to 0,
/// where the units are independent. After each sweep, even and odd neighbours take turns to swap.
class TemperedChains final : public BinaryChains {
public:
    /// At least two temperatures. `base_means` are those of the independent units on the -1/+1
    /// scale; when empty, they follow the energy's own fields or visible biases.
    TemperedChains(EnergyRef energy, std::size_t count, std::size_t temperatures, Random random,
                   arma::vec base_means = {});

    void set_energy(EnergyRef energy, const Context* context = nullptr) override;
    /// What to tell the user if some neighbours have lately almost never swapped; otherwise empty.
    [[nodiscard]] std::string swap_warning() const;

    void save(Archive& archive) const override;
    void restore(const Archive& archive) override;

private:
    void advance(std::size_t sweeps, bool measure, Context& context) override;
    void swap_neighbours();

    arma::vec base_means_;
    std::unique_ptr<const Sweeper> sweeper_;
    std::vector<Line> base_;
    /// For each pair of neighbours, the recent tries to swap and the sum of their chances.
    arma::vec tries_;
    arma::vec chances_;
    bool odd_turn_ = false;
};

} // namespace ebmlab::sampling
