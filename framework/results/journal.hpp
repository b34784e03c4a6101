#pragma once

#include "results/results.hpp"

namespace ebmlab::host {

/// The unfinished work inside a result folder. Threads and processes may share it, as each trial
/// has files of its own.
class Journal {
public:
    explicit Journal(const std::filesystem::path& folder) : path_(folder / ".unfinished") {}

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Files under it become part of the results.
    [[nodiscard]] std::filesystem::path staging() const { return path_ / "files"; }
    [[nodiscard]] std::filesystem::path save_points(std::size_t trial) const;

    /// None when the trial has not finished.
    [[nodiscard]] std::optional<Results> recall(std::size_t trial) const;
    void record(std::size_t trial, const Results& results) const;
    /// Forgets every trial and staged file.
    void clear() const;

private:
    [[nodiscard]] std::filesystem::path file_of(std::size_t trial) const;

    std::filesystem::path path_;
};

} // namespace ebmlab::host
