#pragma once

#include <cstdint>
#include <variant>
#include <vector>

namespace ebmlab::descent {

enum class Decay : std::uint8_t { constant, linear, cosine };

/// The learning rate of each update. A decay would reach zero one update after the last.
struct RateSchedule {
    Decay decay;
    double initial_rate;
    std::size_t steps;

    /// The rate of the update that follows `done` others.
    [[nodiscard]] double rate(std::size_t done) const;
    /// The sum of the first `done` rates.
    [[nodiscard]] double time(std::size_t done) const;
};

/// How many log-spaced checkpoints to take, or after which numbers of updates.
using Checkpoints = std::variant<std::size_t, std::vector<double>>;

/// The numbers of updates after which the state is measured. The last update is always one of them.
class CheckpointSchedule {
public:
    CheckpointSchedule(const Checkpoints& checkpoints, std::size_t steps);

    [[nodiscard]] bool contains(std::size_t done) const;

private:
    std::vector<std::size_t> updates_;
};

} // namespace ebmlab::descent
