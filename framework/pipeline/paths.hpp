#pragma once

#include "language/diagnostics.hpp"

// Paths such as `estimators.ridge.correctors.l2.lambda`, in which a list's item goes by its id.
namespace ebmlab::host {

/// Sets the value at `path`, and reports at the value's position a path that leads nowhere.
/// Unknown last keys are left for validation to find. Null removes an estimator or a list's item.
void set_path(Value& root, const std::string& path, const Value& value, Diagnostics& diagnostics);

/// Whether the value under this key is a list of plugins.
bool holds_plugin_list(std::string_view key);

/// Null when there is no such value.
const Value* find_path(const Value& root, const std::string& path);

/// Applies `KEY=VALUE` arguments. A key that the pipeline sweeps or selects over is narrowed to the
/// value. Throws InputError.
void apply_overrides(Value& root, const std::vector<std::string>& overrides);

} // namespace ebmlab::host
