#include "common/gaussian/surrogate.hpp"

#include "common/gaussian/flow.hpp"
#include "common/gaussian/rank.hpp"

namespace ebmlab::gaussian {

Modes surrogate_modes(const Fit& fit, const Model& surrogate, Context& context) {
    if (surrogate.domain() != fit.model->domain()) {
        throw Skipped("its surrogate must be for the same values as the model: mean_field_bm for "
                      "binary ones, and gebm for real ones");
    }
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
