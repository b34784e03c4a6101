#pragma once

#include "cli/commands.hpp"

#include <filesystem>
#include <functional>

namespace ebmlab::host {

/// Where to write the file of -o. Throws InputError on the terms of write_output().
std::filesystem::path output_place(const Arguments& arguments,
                                   const std::vector<std::filesystem::path>& inputs);

/// Writes the text that `make` returns to the file of -o, or without one to standard output.
///
/// Before `make` is called, it throws InputError if the file is one of `inputs`, or exists and
/// --force is not given. The file is written whole or not at all, and keeps its permissions.
void write_output(const Arguments& arguments, const std::vector<std::filesystem::path>& inputs,
                  const std::function<std::string()>& make);

using WriteText = std::function<void(std::string_view)>;

/// The same for a text that `make` writes piece by piece. Standard output gets each piece at once.
void stream_output(const Arguments& arguments, const std::vector<std::filesystem::path>& inputs,
                   const std::function<void(const WriteText&)>& make);

/// Throws InputError if the disk of the file of -o has less room than `what` takes at least.
void require_disk_space(const Arguments& arguments, double bytes, std::string_view what);

/// The model file that the command is about. A result folder stands for its model.h5.
std::filesystem::path model_path(const Arguments& arguments);

} // namespace ebmlab::host
