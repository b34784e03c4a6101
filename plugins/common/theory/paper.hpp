#pragma once

#include <string_view>

namespace ebmlab::theory {

inline constexpr std::string_view overfitting_paper =
    "Catania, Decelle, Furtlehner and Seoane, A Theoretical Framework for Overfitting in "
    "Energy-based Modeling";

} // namespace ebmlab::theory
