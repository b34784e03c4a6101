#include "check/check.hpp"

#include <ebmlab/error.hpp>

#include <csignal>
#include <cstring>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ebmlab::host::check {
namespace {

using Grade = Verdict::Grade;
using Text = std::array<char, 2048>;

/// In memory that the child shares with its parent, so that it survives a crash.
struct Record {
    bool is_finished = false;
    Grade grade = Grade::failed;
    Text place{};
    Text reason{};
};

void store(Text& into, std::string_view text) {
    into.fill('\0');
    text.copy(into.data(), into.size() - 1);
}

[[noreturn]] void run_child(const Check& check, unsigned seconds, int output, Record& record) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
    try {
        check.run([&](const std::string& place) {
            store(record.place, place);
            alarm(seconds);
        });
        record.grade = Grade::passed;
    } catch (const Skipped& reason) {
        record.grade = Grade::not_checked;
        store(record.reason, reason.what());
    } catch (const std::exception& error) {
        store(record.reason, error.what());
    } catch (...) {
        store(record.reason, "it threw something that is no std::exception");
    }
    record.is_finished = true;
    std::cout.flush();
    std::fflush(nullptr);
    _exit(0);
}

std::string why_unfinished(int status, unsigned seconds) {
    if (!WIFSIGNALED(status)) {
        return "it ended the program";
    }
    return WTERMSIG(status) == SIGALRM
               ? fmt::format("it ran for over {} s; give it smaller parameters as KEY=VALUE, "
                             "or raise --timeout",
                             seconds)
               : fmt::format("it crashed ({})", strsignal(WTERMSIG(status)));
}

} // namespace

Verdict run_isolated(const Check& check, unsigned seconds) {
    void* memory =
        mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const int output = memfd_create("output", 0);
    auto* shared = memory != MAP_FAILED && output >= 0 ? new (memory) Record : nullptr;
    const pid_t child = shared != nullptr ? fork() : -1;
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a check");
    }
    if (child == 0) {
        alarm(seconds);
        run_child(check, seconds, output, *shared);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        kill(child, SIGKILL);
    }
    const Record record = *shared;
    munmap(memory, sizeof(Record));
    Text printed{};
    const bool has_printed = pread(output, printed.data(), printed.size() - 1, 0) > 0;
    close(output);

    Verdict verdict{.grade = record.grade, .reason = record.reason.data()};
    if (!record.is_finished) {
        verdict.reason = why_unfinished(status, seconds);
        verdict.reason += has_printed ? fmt::format(", and printed:\n{}", printed.data()) : "";
    } else if (has_printed && verdict.grade != Grade::failed) {
        return {.reason = fmt::format("it must speak through its context, and it printed:\n{}",
                                      printed.data())};
    }
    if (verdict.grade == Grade::failed && record.place[0] != '\0') {
        verdict.reason = fmt::format("{}: {}", record.place.data(), verdict.reason);
    }
    return verdict;
}

} // namespace ebmlab::host::check
