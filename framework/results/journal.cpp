#include "results/journal.hpp"

#include "results/encoding.hpp"
#include "storage/files.hpp"

namespace ebmlab::host {

namespace fs = std::filesystem;

fs::path Journal::save_points(std::size_t trial) const {
    return path_ / "trainings" / std::to_string(trial);
}

fs::path Journal::file_of(std::size_t trial) const {
    return path_ / "trials" / fmt::format("{}.cbor", trial);
}

std::optional<Results> Journal::recall(std::size_t trial) const {
    const fs::path file = file_of(trial);
    try {
        return fs::exists(file) ? std::optional(decode(read_file(file))) : std::nullopt;
    } catch (const InputError&) {
        // Damaged by a power cut: running it again gives the same results.
        return std::nullopt;
    }
}

void Journal::record(std::size_t trial, const Results& results) const {
    write_file(file_of(trial), encode(results, true));
    fs::remove_all(save_points(trial));
}

void Journal::clear() const {
    for (const char* part : {"files", "trainings", "trials"}) {
        fs::remove_all(path_ / part);
    }
}

} // namespace ebmlab::host
