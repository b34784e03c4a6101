#pragma once

#include "registry/registry.hpp"

namespace ebmlab::host {

/// A JSON Schema (draft 7) of the pipelines that these plugins allow. It checks each value by
/// itself; whether the plugins fit together is for Pipeline to find.
std::string pipeline_schema(const Registry& registry);

} // namespace ebmlab::host
