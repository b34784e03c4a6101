#include "cli/output_file.hpp"

#include "cli/console.hpp"
#include "store/files.hpp"

#include <fstream>

namespace ebmlab::host {
namespace {

namespace fs = std::filesystem;

bool is_standard_output(const Arguments& arguments) {
    return arguments.output.empty() || arguments.output == "-";
}

void require_replaceable(const Arguments& arguments, const std::vector<fs::path>& inputs) {
    const std::string& file = arguments.output;
    for (const fs::path& input : inputs) {
        if (std::error_code ignored;
            fs::equivalent(file, input == "-" ? "/dev/stdin" : input, ignored)) {
            throw InputError(fmt::format("{}: this command reads that file, and will not replace "
                                         "it; choose another with -o",
                                         file));
        }
    }
    if (fs::exists(file) && (!arguments.force || !fs::is_regular_file(file))) {
        throw InputError(fmt::format(
            "{}: it exists; replace a file with --force, or choose another with -o", file));
    }
}

} // namespace

fs::path output_place(const Arguments& arguments, const std::vector<fs::path>& inputs) {
    require_replaceable(arguments, inputs);
    // A link may lead to a safer place than its own, so the output follows it.
    const fs::path file = arguments.output;
    return fs::is_symlink(file) && fs::exists(file) ? fs::canonical(file) : file;
}

void write_output(const Arguments& arguments, const std::vector<fs::path>& inputs,
                  const std::function<std::string()>& make) {
    if (is_standard_output(arguments)) {
        print(make());
        return;
    }
    output_place(arguments, inputs);
    const std::string text = make();
    // The file may have appeared during long work.
    write_file(output_place(arguments, inputs), text);
}

void stream_output(const Arguments& arguments, const std::vector<fs::path>& inputs,
                   const std::function<void(const WriteText&)>& make) {
    if (is_standard_output(arguments)) {
        make(print);
        return;
    }
    const fs::path file = output_place(arguments, inputs);
    replace_file(file, [&](const fs::path& temporary) {
        std::ofstream stream(temporary, std::ios::binary);
        const auto require_written = [&] {
            if (!stream) {
                throw WriteError(file, errno);
            }
        };
        require_written();
        make([&](std::string_view text) {
            stream.write(text.data(), static_cast<std::streamsize>(text.size()));
            require_written();
        });
        stream.close();
        require_written();
        // The file may have appeared during long work.
        require_replaceable(arguments, inputs);
    });
}

void require_disk_space(const Arguments& arguments, double bytes, std::string_view what) {
    if (is_standard_output(arguments)) {
        return;
    }
    std::error_code failure;
    fs::path place = fs::absolute(arguments.output, failure);
    while (place.has_relative_path() && !fs::exists(place, failure)) {
        place = place.parent_path();
    }
    // Some file systems report no size at all.
    if (const fs::space_info space = fs::space(place, failure);
        !failure && space.capacity > 0 && bytes > static_cast<double>(space.free)) {
        throw InputError(fmt::format("{}: {} take at least {:.3g} GB, and its disk has {:.3g} GB "
                                     "free; ask for fewer, or choose another place with -o",
                                     arguments.output, what, bytes / 1e9,
                                     static_cast<double>(space.free) / 1e9));
    }
}

fs::path model_path(const Arguments& arguments) {
    const fs::path path = arguments.subject;
    return fs::is_directory(path) ? path / "model.h5" : path;
}

} // namespace ebmlab::host
