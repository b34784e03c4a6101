#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ebmlab::host {

/// Why the file must not be loaded, or nothing if it is a whole library with this SDK's stamp.
/// The loader cannot be asked: it dies on a cut-off file, and runs constructors before it returns.
std::optional<std::string> reason_not_to_load(const std::filesystem::path& library);

} // namespace ebmlab::host
