#include "common/gaussian/surrogate.hpp"

#include "common/gaussian/flow.hpp"
#include "common/gaussian/rank.hpp"

namespace ebmlab::gaussian {

Modes surrogate_modes(const Fit& fit, const Model& surrogate, Context& context) {
    const Flow flow(*fit.objective, surrogate.as<PrecisionModel>().convention());
    Modes modes = flow.modes(*fit.objective, {1.0}, fit.time);
    if (!modes.values.is_finite()) {
        skip_as_singular(fit.train(), fit.objective->moments().spectrum().rank());
    }
    context.notice("A metric with a surrogate is approximate: it judges the surrogate's flow at "
                   "the same time, which follows the model only for plain gradient steps from "
                   "zero couplings, and while the couplings are weak.");
    return modes;
}

} // namespace ebmlab::gaussian
