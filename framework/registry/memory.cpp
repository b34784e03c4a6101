#include "registry/memory.hpp"

#include "registry/control_groups.hpp"

#include <ebmlab/error.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace ebmlab::host {
namespace {

double bytes_of_pages(double pages) {
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double ulimit_of(decltype(RLIMIT_AS) resource) {
    rlimit cap{};
    return getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY
               ? static_cast<double>(cap.rlim_cur)
               : std::numeric_limits<double>::infinity();
}

double memory_limit() {
    static const double limit =
        std::min({bytes_of_pages(static_cast<double>(sysconf(_SC_PHYS_PAGES))),
                  read_group_caps().bytes, ulimit_of(RLIMIT_AS), ulimit_of(RLIMIT_DATA)});
    return limit;
}

/// The columns of /proc/self/statm.
enum class Pages : std::uint8_t { mapped = 0, resident = 1, data = 5 };

double bytes_now(Pages column) {
    std::ifstream file("/proc/self/statm");
    double pages = 0.0;
    for (int i = 0; i <= static_cast<int>(column); ++i) {
        file >> pages;
    }
    return bytes_of_pages(pages);
}

std::string gigabytes(double bytes) {
    return fmt::format("{:.{}f} GB", bytes / 1e9, bytes < 1e10 ? 2 : 0);
}

} // namespace

double unmapped_room() {
    return std::min(ulimit_of(RLIMIT_AS) - bytes_now(Pages::mapped),
                    ulimit_of(RLIMIT_DATA) - bytes_now(Pages::data));
}

double usable_memory() {
    return std::min(memory_limit(), unmapped_room() + bytes_now(Pages::resident));
}

std::string memory_shortage(double bytes, double limit, std::string_view what) {
    return fmt::format("{} would take about {} of memory, and {} are available", what,
                       gigabytes(bytes), gigabytes(limit));
}

void require_memory(double bytes, std::string_view what) {
    if (bytes > memory_limit()) {
        throw InputError(memory_shortage(bytes, memory_limit(), what) +
                         "; use fewer variables or rows, or a larger machine");
    }
}

void require_room_for_matrix(std::size_t size) {
    const double matrix = sizeof(double) * static_cast<double>(size) * static_cast<double>(size);
    if (const double bytes = bytes_now(Pages::resident) + (2.0 * matrix); bytes > usable_memory()) {
        throw InputError(
            memory_shortage(
                bytes, usable_memory(),
                fmt::format("The job, with the {0} x {0} matrix that a plugin asks for,", size)) +
            "; leave that plugin out, or use fewer variables or a larger machine");
    }
}

} // namespace ebmlab::host
