#pragma once

#include <ebmlab/table.hpp>

#include <filesystem>

namespace ebmlab::host {

/// Numbers read back exactly. Text that a spreadsheet would run as a formula gets a leading `'`.
std::string to_csv(const Table& table);
/// The same without the header, to go on with a file.
std::string to_csv_rows(const Table& table);

/// Reads a file that to_csv() wrote. Users' files go through the reader plugins.
Table read_csv(const std::filesystem::path& file);

} // namespace ebmlab::host
