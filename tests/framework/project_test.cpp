// Rules that hold for the source tree as a whole.
#include "support/process.hpp"

#include <boost/test/unit_test.hpp>
#include <sstream>

using namespace ebmlab;
using namespace ebmlab::test;
namespace fs = std::filesystem;

namespace {

std::vector<fs::path> files_under(const std::string& folder, const std::set<std::string>& endings) {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path(folder))) {
        if (endings.contains(entry.path().extension().string())) {
            files.push_back(entry.path());
        }
    }
    BOOST_TEST_REQUIRE(!files.empty());
    return files;
}

std::vector<fs::path> code_under(const std::string& folder) {
    return files_under(folder, {".cpp", ".hpp"});
}

/// Each file that is included in quotes must be a header of the same layer.
void check_includes(const std::string& layer, const std::string& prefix) {
    const std::string directive = "#include \"";
    for (const fs::path& file : code_under(layer)) {
        std::istringstream lines(read_text(file));
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with(directive)) {
                const std::string name = line.substr(
                    directive.size(), line.find('"', directive.size()) - directive.size());
                BOOST_TEST((name.starts_with(prefix) && name.ends_with(".hpp") &&
                            !contains(name, "..") &&
                            fs::exists(fs::path(source_path(layer)) / name)),
                           file << " includes " << name);
            }
        }
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(plugins_and_the_framework_meet_only_in_the_sdk) {
    check_includes("plugins", "common/");
    check_includes("framework", "");
    check_includes("sdk", "no header in quotes");
}

BOOST_AUTO_TEST_CASE(the_framework_names_no_plugin) {
    // These names are also plain words, for other things.
    const std::set<std::string> plain_words{"log", "text", "file"};
    std::string framework;
    for (const fs::path& file : code_under("framework")) {
        framework += read_text(file);
    }
    for (const fs::path& file : files_under("plugins", {".cpp"})) {
        const std::string name = file.stem().string();
        if (contains(read_text(file), "EBMLAB_PLUGIN(") && !plain_words.contains(name)) {
            BOOST_TEST(!contains(framework, '"' + name + '"'), name);
        }
    }
}

BOOST_AUTO_TEST_CASE(every_pipeline_is_valid) {
    for (const fs::path& file : files_under("pipelines", {".yaml"})) {
        if (file.filename() == "defaults.yaml") {
            continue;
        }
        Outcome checked = ebmlab_command({"validate", file.string()});
        if (contains(checked.err, "`file` needs `path`")) {
            checked = ebmlab_command({"validate", file.string(), "data.path=data.csv"});
        }
        BOOST_TEST(checked.status == 0, checked.err);
    }
}

BOOST_AUTO_TEST_CASE(the_plugin_reference_is_current) {
    BOOST_TEST((ebmlab_command({"plugins", "--markdown"}).out ==
                read_text(source_path("docs/plugins.md"))),
               "docs/plugins.md is out of date; run ./dev docs");
}

BOOST_AUTO_TEST_CASE(the_manual_shows_the_corrector_that_new_plugin_writes) {
    const Outcome written = ebmlab_command({"new-plugin", "corrector", "noise_floor", "-o", "out"});
    BOOST_TEST(contains(read_text(source_path("docs/writing-plugins.md")),
                        read_text(written.file("noise_floor.cpp"))));
}
