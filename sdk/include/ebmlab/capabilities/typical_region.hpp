#pragma once

#include <ebmlab/moments.hpp>
#include <ebmlab/state.hpp>

namespace ebmlab {

/// A state that knows roughly where its probability lies, which is where a sampler should start.
struct TypicalRegion {
    static constexpr Capability capability{"ebmlab.typical_region/1",
                                           "a model that knows where its samples lie"};
    virtual ~TypicalRegion() = default;

    /// A guess, such as the moments of the training rows. The covariance may be singular.
    [[nodiscard]] virtual std::shared_ptr<const Moments> typical_region() const = 0;
};

} // namespace ebmlab
