#pragma once

#include "cli/commands.hpp"
#include "language/value.hpp"
#include "registry/registry.hpp"
#include "results/results.hpp"

// What commands share: the terminal, the plugins and the installed pipelines.
namespace ebmlab::host {

/// To standard output. Throws WriteError.
void print(std::string_view text);
/// One line to standard error, with control characters made harmless.
void tell(std::string_view line);
/// Tells those from `first` on.
void tell(const std::vector<Notice>& notices, std::size_t first = 0);

/// The pipeline's own, those of --plugin-path, and those of EBMLAB_PLUGIN_PATH.
std::vector<std::filesystem::path> plugin_paths(const Arguments& arguments, const Value& pipeline);
/// Loads them, and tells what was passed over.
Registry load_plugins(const Arguments& arguments, const Value& pipeline = {});

std::filesystem::path installed_pipelines();
/// A setting of pipelines/defaults.yaml, which names what the framework may not.
Value installed_default(const std::string& path);

/// Sets `data.path` to a file that was named on the command line.
void set_data_path(Value& pipeline, const std::string& file);

} // namespace ebmlab::host
