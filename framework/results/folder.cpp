#include "results/folder.hpp"

#include "storage/csv.hpp"
#include "storage/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ebmlab::host {
namespace {

namespace fs = std::filesystem;

template <class Parse> auto parse_file(const fs::path& file, Parse parse) {
    if (!fs::exists(file)) {
        throw InputError(
            fmt::format("{}: there is no such file; give a result folder", file.string()));
    }
    try {
        return parse(read_file(file));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}; use another folder", file.string(), error.what()));
    }
}

/// A name from a record must not lead out of the folder.
bool stays_inside(const fs::path& file) {
    return file.is_relative() && std::ranges::find(file, "..") == file.end();
}

} // namespace

ResultFolder::ResultFolder(fs::path path, Earlier earlier)
    : path_(std::move(path)), work_(path_ / ".unfinished"), earlier_(earlier),
      was_there_(fs::exists(path_)) {
    if (was_there_ && !fs::is_directory(path_)) {
        throw InputError(fmt::format("{}: this is a file; give a folder with -o", path_.string()));
    }
    if (earlier != Earlier::refuse) {
        return;
    }
    if (fs::exists(work_ / "run.json")) {
        throw InputError(
            fmt::format("{}: it holds unfinished work; go on with --resume, start again "
                        "with --force, or choose another folder with -o",
                        path_.string()));
    }
    for (const char* name : {"run.json", "results.csv", "pipeline.yaml", "report.html"}) {
        if (fs::exists(path_ / name)) {
            throw InputError(fmt::format("{}: it already holds {}; replace earlier results with "
                                         "--force, or choose another folder with -o",
                                         path_.string(), name));
        }
    }
}

ResultFolder::~ResultFolder() {
    if (lock_ >= 0) {
        close(lock_);
    }
}

void ResultFolder::lock() {
    std::error_code failure;
    fs::create_directories(path_, failure);
    lock_ = failure ? -1 : open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock_ < 0) {
        throw InputError(WriteError(path_, failure ? failure.value() : errno).what());
    }
    // A file system that has no locks is not a reason to stop.
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw InputError(fmt::format("{}: another ebmlab is writing there; choose another folder "
                                     "with -o",
                                     path_.string()));
    }
}

bool ResultFolder::begin(const RunRecord& record) {
    lock();
    const fs::path holder = fs::exists(work_ / "run.json") ? work_ : path_;
    if (earlier_ == Earlier::resume && fs::exists(holder / "run.json")) {
        const RunRecord before = read_run_record(holder);
        if (before.fingerprint != record.fingerprint || before.shard != record.shard ||
            before.shards != record.shards) {
            throw InputError(fmt::format("{}: cannot resume, as the pipeline, an input file, the "
                                         "shard or ebmlab's version has changed; restore it, or "
                                         "start again with --force",
                                         path_.string()));
        }
        is_resumed_ = holder == work_;
        if (is_resumed_ || before.complete) {
            return is_resumed_;
        }
    }
    fs::remove_all(work_);
    if (earlier_ == Earlier::replace) {
        // A file, so that a later --resume knows it too.
        write_file(work_ / "may-replace", "");
    }
    write_file(work_ / "run.json", to_run_json(record, {}));
    return true;
}

void ResultFolder::abandon() {
    if (!is_resumed_) {
        std::error_code ignored;
        fs::remove_all(work_, ignored);
        if (!was_there_) {
            fs::remove(path_, ignored);
        }
    }
}

fs::path ResultFolder::save_points(std::size_t trial) const {
    return work_ / "trainings" / std::to_string(trial);
}

std::optional<Results> ResultFolder::recall(std::size_t trial) const {
    const fs::path file = work_ / "trials" / fmt::format("{}.cbor", trial);
    try {
        return is_resumed_ && fs::exists(file) ? std::optional(decode(read_file(file)))
                                               : std::nullopt;
    } catch (const InputError&) {
        // Damaged by a power cut: running it again gives the same results.
        return std::nullopt;
    }
}

void ResultFolder::record(std::size_t trial, const Results& results) const {
    write_file(work_ / "trials" / fmt::format("{}.cbor", trial), encode(results, true));
    fs::remove_all(save_points(trial));
}

void ResultFolder::remove_earlier_results() const {
    for (const std::string& name : read_run_record(path_).files) {
        std::error_code ignored;
        // With the file go the folders that it leaves empty.
        for (fs::path part = name; stays_inside(part) && !part.empty(); part = part.parent_path()) {
            if (!fs::remove(path_ / part, ignored)) {
                break;
            }
        }
    }
    fs::remove(path_ / "run.json");
}

void ResultFolder::publish(const Results& results, RunRecord record) {
    const bool has_earlier = fs::exists(path_ / "run.json");
    const RunRecord before = has_earlier ? read_run_record(path_) : RunRecord{};
    if (!record.complete && has_earlier && before.complete) {
        return;
    }
    const auto stage = [&](const std::string& name, std::string_view bytes) {
        write_file(staging() / name, bytes);
        record.files.push_back(name);
    };
    for (const auto& [name, table] : results.tables) {
        stage(name + ".csv", to_csv(table));
        record.tables.push_back(name);
    }
    stage("pipeline.yaml", results.pipeline);
    stage("report.cbor", encode(results, false));

    for (const std::string& name : record.files) {
        if (fs::exists(path_ / name) && !fs::exists(work_ / "may-replace") &&
            std::ranges::find(before.files, name) == before.files.end()) {
            // The work is kept: with the file out of the way, --resume only has to publish.
            is_resumed_ = true;
            throw InputError(fmt::format("{}: this file is in the way; move it, then finish with "
                                         "--resume",
                                         (path_ / name).string()));
        }
    }
    // Until run.json is written, a kill leaves files there that no record lists.
    write_file(work_ / "may-replace", "");
    if (has_earlier) {
        remove_earlier_results();
    }
    for (const std::string& name : record.files) {
        // Linked, not moved, so that publishing can be done again after a kill.
        replace_file(path_ / name, [&](const fs::path& temporary) {
            std::error_code failure;
            fs::create_hard_link(staging() / name, temporary, failure);
            if (failure && !fs::copy_file(staging() / name, temporary, failure)) {
                throw WriteError(path_ / name, failure.value());
            }
            fs::remove(path_ / name, failure);
        });
    }
    write_file(path_ / "run.json", to_run_json(record, results));
    if (record.complete) {
        fs::remove(work_ / "run.json");
        fs::remove_all(work_);
    }
}

RunRecord read_run_record(const fs::path& folder) {
    RunRecord record = parse_file(folder / "run.json", from_run_json);
    std::erase_if(record.files, [](const std::string& name) { return !stays_inside(name); });
    return record;
}

Results read_results(const fs::path& folder) {
    const RunRecord record = read_run_record(folder);
    Results results = parse_file(folder / "report.cbor", decode);
    for (const std::string& name : record.tables) {
        results.tables[name] = read_csv(folder / (name + ".csv"));
    }
    return results;
}

} // namespace ebmlab::host
