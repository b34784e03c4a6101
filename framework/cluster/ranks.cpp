#include "cluster/ranks.hpp"

#include "registry/registry.hpp"

#include <dlfcn.h>

namespace ebmlab::host {
namespace {

/// The value of the first of these variables that is set.
const char* first_set(std::initializer_list<const char*> variables) {
    for (const char* variable : variables) {
        if (const char* value = std::getenv(variable)) {
            return value;
        }
    }
    return nullptr;
}

} // namespace

std::unique_ptr<Ranks> join_ranks() {
    const char* count = first_set({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
    const std::size_t launched = count != nullptr ? std::strtoul(count, nullptr, 10) : 1;
    if (launched <= 1) {
        return nullptr;
    }
    const auto refuse = [&](std::string_view reason, std::string_view remedy) {
        throw InputError(fmt::format(
            "{} processes were started, but {}; {}, or give each its own --shard I/N (0/1 for a "
            "whole pipeline)",
            launched, reason, remedy));
    };
    constexpr auto launch_otherwise = "use Open MPI's mpirun, or srun -K --mpi=pmix";
    if (first_set({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"}) == nullptr) {
        refuse("not as MPI ranks", launch_otherwise);
    }
    const std::filesystem::path module = installation_root() / "lib/ebmlab/open_mpi.so";
    // Global, as Open MPI's own components look its symbols up there.
    void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* start = library != nullptr ? dlsym(library, "ebmlab_start_ranks") : nullptr;
    if (start == nullptr) {
        refuse(fmt::format("ebmlab cannot use Open MPI ({})", dlerror()),
               "install the package ebmlab-mpi, or build with Open MPI");
    }
    std::unique_ptr<Ranks> ranks(reinterpret_cast<Ranks* (*)()>(start)());
    if (ranks->count() != launched) {
        refuse("Open MPI does not connect them", launch_otherwise);
    }
    return ranks;
}

} // namespace ebmlab::host
