#pragma once

#include "common/network/strengths.hpp"

#include <ebmlab/figure.hpp>

namespace ebmlab::network {

/// The variables that `edges` touch as named nodes, placed so that linked ones lie close.
/// `edges` is not empty, has no zero, and starts with the strongest.
Panel network_panel(const std::vector<Edge>& edges, const std::vector<std::string>& names);

} // namespace ebmlab::network
