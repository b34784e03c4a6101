#pragma once

namespace ebmlab::gaussian {

inline constexpr const char* overfitting_paper =
    "Catania, Decelle, Furtlehner and Seoane (2025), A theoretical framework for overfitting in "
    "energy-based modeling";

} // namespace ebmlab::gaussian
