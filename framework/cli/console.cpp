#include "cli/console.hpp"

#include "language/yaml_reader.hpp"
#include "pipeline/paths.hpp"
#include "pipeline/pipeline.hpp"
#include "run/machine.hpp"
#include "storage/files.hpp"

#include <csignal>
#include <sstream>

namespace ebmlab::host {

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw WriteError("standard output", errno);
    }
}

void tell(std::string_view line) {
    std::string shown(line);
    std::ranges::replace_if(
        shown, [](unsigned char c) { return (c < ' ' && c != '\n') || c == '\x7f'; }, '?');
    std::fputs((shown + '\n').c_str(), stderr);
}

void tell(const std::vector<Notice>& notices, std::size_t first) {
    constexpr std::size_t max_lines = 40;
    std::size_t left_out = 0;
    for (std::size_t i = first; i < notices.size(); ++i) {
        const auto& [warning, estimator, text] = notices[i];
        if (i - first >= max_lines && !warning) {
            ++left_out;
            continue;
        }
        tell(fmt::format("{}: {}{}{}", warning ? "warning" : "notice", estimator,
                         estimator.empty() ? "" : ": ", text));
    }
    if (left_out > 0) {
        tell(fmt::format("notice: {} more are in run.json.", left_out));
    }
}

std::vector<std::filesystem::path> plugin_paths(const Arguments& arguments, const Value& pipeline) {
    std::vector<std::filesystem::path> paths = plugin_paths_of(pipeline);
    paths.insert(paths.end(), arguments.plugin_paths.begin(), arguments.plugin_paths.end());
    const char* variable = std::getenv("EBMLAB_PLUGIN_PATH");
    std::istringstream list(variable != nullptr ? variable : "");
    for (std::string path; std::getline(list, path, ':');) {
        // As with PATH, a folder that is not there is passed over.
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
            paths.emplace_back(path);
        }
    }
    return paths;
}

Registry load_plugins(const Arguments& arguments, const Value& pipeline) {
    Registry registry(plugin_paths(arguments, pipeline));
    for (const std::string& notice : registry.notices()) {
        tell("notice: " + notice);
    }
    return registry;
}

std::filesystem::path installed_pipelines() {
    return std::filesystem::weakly_canonical(installation_root() / "share/ebmlab/pipelines");
}

Value installed_default(const std::string& path) {
    const std::filesystem::path file = installed_pipelines() / "defaults.yaml";
    const Value defaults = read_yaml(file);
    const Value* value = find_path(defaults, path);
    if (value == nullptr) {
        throw InputError(
            fmt::format("{}: it lacks `{}`; install ebmlab again", file.string(), path));
    }
    return *value;
}

void set_data_path(Value& pipeline, const std::string& file) {
    Diagnostics diagnostics;
    set_path(pipeline, "data.path", Value::of_text(file, parse_argument("", file).position),
             diagnostics);
    diagnostics.throw_if_any();
}

int guarded(const std::function<int()>& command) {
    // A second Ctrl-C ends the program at once.
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { request_cancellation(); };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // Past a limit on file size, a write then fails as on a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return command();
    } catch (const InputError& error) {
        tell(error.what());
        return status::bad_input;
    } catch (const Cancelled&) {
        tell("Interrupted.");
        return status::interrupted;
    } catch (const std::bad_alloc&) {
        tell("error: out of memory; use fewer threads, rows or variables");
    } catch (const std::exception& error) {
        tell(fmt::format("error: {}", error.what()));
    }
    return status::failed;
}

} // namespace ebmlab::host
