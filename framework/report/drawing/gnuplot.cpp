#include "report/drawing/gnuplot.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace ebmlab::host::report {
namespace {

/// A file without a name. Unlike a pipe, it cannot fill up and block either side.
class Scratch {
public:
    explicit Scratch(std::string_view text = "") : file_(std::tmpfile()) {
        if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
            std::fseek(file_.get(), 0, SEEK_SET) != 0) {
            throw std::system_error(errno, std::generic_category(),
                                    "cannot write a temporary file");
        }
    }

    [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

    [[nodiscard]] std::string read() const {
        std::string text;
        std::array<char, 1 << 16> buffer{};
        while (true) {
            const ssize_t count =
                pread(descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(text.size()));
            if (count <= 0) {
                return text;
            }
            text.append(buffer.data(), count);
        }
    }

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::unique_ptr<std::FILE, Close> file_;
};

} // namespace

std::optional<GnuplotOutput> run_gnuplot(const std::string& commands) {
    const Scratch in(commands);
    const Scratch out;
    const Scratch err;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);

    // Given as a file, a script ends at its first error; piped in, it would go on.
    std::array<std::string, 3> words{"gnuplot", "--default-settings", "/dev/stdin"};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         nullptr};
    pid_t child = 0;
    const int failure =
        posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        return std::nullopt;
    }
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    return GnuplotOutput{.out = out.read(), .err = err.read()};
}

} // namespace ebmlab::host::report
