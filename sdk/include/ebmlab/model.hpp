#pragma once

#include <ebmlab/context.hpp>
#include <ebmlab/objective.hpp>
#include <ebmlab/spec.hpp>

namespace ebmlab {

/// A family of distributions. Its states hold the parameters and inherit capabilities, through
/// which every fitting trainer, sampler and metric works with it.
class Model : public Plugin {
public:
    static constexpr Kind kind = Kind::model;

    /// The plugins that `ebmlab sample` and `ebmlab score` use, each written as in a pipeline.
    struct Usage {
        std::string sampler;
        std::string metric;
    };

    /// A binary model gets its rows, and gives its samples, as -1 and +1. A categorical one has
    /// each column's levels as 0, 1, 2 and so on.
    [[nodiscard]] virtual Domain domain() const = 0;
    /// Where training starts unless it is told otherwise.
    [[nodiscard]] virtual SharedState initial(const Objective& objective,
                                              Context& context) const = 0;
    /// Reads what State::save() wrote for `width` variables. Throws InputError if it is damaged.
    [[nodiscard]] virtual SharedState load(const Archive& archive, std::size_t width) const = 0;
    [[nodiscard]] virtual Usage usage() const = 0;
    /// A trainer's checkpoint, with what the data settle and no trainer knows of, such as
    /// Sampling::tails.
    [[nodiscard]] virtual SharedState finish(const SharedState& checkpoint,
                                             const Objective& /*objective*/) const {
        return checkpoint;
    }
    /// The bytes that any training on `width` variables takes, so that a job that would not fit is
    /// refused before a corrector spends time on it.
    [[nodiscard]] virtual double memory(std::size_t /*width*/) const { return 0.0; }
    /// The same for a wide table of `rows`, from a model that can hold it in less.
    [[nodiscard]] virtual double wide_memory(std::size_t /*rows*/, std::size_t width) const {
        return memory(width);
    }
};

} // namespace ebmlab
