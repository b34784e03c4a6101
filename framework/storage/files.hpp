#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace ebmlab::host {

/// A file could not be written. It ends the command with status 1, as no run could keep its work.
class WriteError : public std::runtime_error {
public:
    /// `code` is an errno.
    WriteError(const std::filesystem::path& file, int code);
};

/// Throws InputError when the file cannot be read.
std::string read_file(const std::filesystem::path& file);

/// Has `write` fill a temporary file, which then takes the place of `file`: whole or not at all.
/// Makes the folders above it.
void replace_file(const std::filesystem::path& file,
                  const std::function<void(const std::filesystem::path&)>& write);

/// Writes bytes through replace_file().
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// A new folder among the system's temporary files, which is removed with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace ebmlab::host
