#pragma once

#include <ebmlab/context.hpp>
#include <ebmlab/objective.hpp>
#include <ebmlab/spec.hpp>

namespace ebmlab {

/// Changes the objective before training. Declare which part with Traits::changes().
class Corrector : public Plugin {
public:
    static constexpr Kind kind = Kind::corrector;

    virtual void apply(Objective& objective, Context& context) const = 0;
};

} // namespace ebmlab
