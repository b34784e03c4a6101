#include "cluster/ranks.hpp"

#include "registry/registry.hpp"

#include <dlfcn.h>

namespace ebmlab::host {
namespace {

std::size_t count_launched() {
    for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const char* count = std::getenv(variable)) {
            return std::strtoul(count, nullptr, 10);
        }
    }
    return 1;
}

} // namespace

std::unique_ptr<Ranks> join_ranks() {
    const std::size_t launched = count_launched();
    if (launched <= 1) {
        return nullptr;
    }
    const auto refuse = [&](std::string_view reason, std::string_view remedy) {
        throw InputError(fmt::format(
            "{} processes were started, but {}; {}, or give each its own --shard I/N (0/1 for a "
            "whole pipeline)",
            launched, reason, remedy));
    };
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
        refuse("Open MPI does not connect them", "use Open MPI's mpirun, or srun --mpi=pmix");
    }
    return ranks;
}

} // namespace ebmlab::host
