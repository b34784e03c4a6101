#pragma once

#include "check/stage.hpp"

namespace ebmlab::host::check {

/// Uses the subject once, as the host would, and returns a digest of all that came of it.
/// Throws Skipped or InputError if it declines, and anything else if it fails or gives NaN.
std::string exercise(const Subject& subject, const Scene& scene, Flaw flaw = Flaw::none,
                     std::size_t threads = 1);

/// Throws Skipped unless the fit's model is one that the sampler can draw from.
void require_served(const Configured& sampler, const Method& method);

} // namespace ebmlab::host::check
