#pragma once

#include "language/diagnostics.hpp"
#include "registry/registry.hpp"

// Between a pipeline's values and declared parameters.
namespace ebmlab::host {

/// What the parameter takes, in words: `a number above 0, or null`.
std::string allowed_values(const Parameter& parameter);

/// Its default as YAML, or in words if that is long or there is none.
std::string default_text(const Parameter& parameter);

/// Checks and converts a value that is not a plugin. Reports a bad one, and then returns nothing.
std::optional<ParameterValue> convert(const Parameter& parameter, const Value& value,
                                      Diagnostics& diagnostics);

/// A value that is not a plugin, as a pipeline writes it.
Value to_value(const ParameterValue& value);

} // namespace ebmlab::host
