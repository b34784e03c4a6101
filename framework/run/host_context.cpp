#include "run/host_context.hpp"

#include "registry/configured.hpp"

#include <cblas.h>
#include <fstream>
#include <malloc.h>
#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

namespace ebmlab::host {
namespace {

std::atomic<bool> cancelled{false};

double memory_limit() {
    double limit =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit cap{}; getrlimit(resource, &cap) == 0) {
            limit = std::min(limit, static_cast<double>(cap.rlim_cur));
        }
    }
    // A batch system caps a control group above the process's own.
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::")) {
            continue;
        }
        for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
            std::ifstream file("/sys/fs/cgroup" + group.string() + "/memory.max");
            if (double cap = 0.0; file >> cap) {
                limit = std::min(limit, cap);
            }
            if (!group.has_relative_path()) {
                break;
            }
        }
    }
    return limit;
}

} // namespace

struct Machine::Pool {
    explicit Pool(int threads)
        : limit(tbb::global_control::max_allowed_parallelism,
                static_cast<std::size_t>(std::max(threads, tbb::info::default_concurrency()))),
          arena(threads) {}

    tbb::global_control limit;
    tbb::task_arena arena;
};

Machine::Machine(const Registry& registry, std::size_t threads, std::size_t blas_threads)
    : registry_(registry) {
    // OpenBLAS is built for at most this many callers.
    constexpr int max_threads = 64;
    const int wanted = threads > 0 ? static_cast<int>(threads) : tbb::info::default_concurrency();
    pool_ = std::make_shared<Pool>(std::min(wanted, max_threads));
    openblas_set_num_threads(static_cast<int>(blas_threads));
#ifdef __GLIBC__
    // Training frees and takes the same few matrices at every update. Handing them back to the
    // system each time costs page faults, all on one thread.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

std::size_t Machine::threads() const {
    return static_cast<std::size_t>(pool_->arena.max_concurrency());
}

void Machine::parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) const {
    if (count < 2 || threads() == 1) {
        for (std::size_t i = 0; i < count; ++i) {
            task(i);
        }
        return;
    }
    // The lowest index's exception is the one thrown, as on one thread. TBB must see none: it would
    // cancel nested loops silently, and leave their callers with half-computed values.
    std::atomic<std::size_t> next{0};
    std::mutex mutex;
    std::map<std::size_t, std::exception_ptr> failures;
    const auto work = [&](std::size_t /*worker*/) {
        for (std::size_t i = next++; i < count; i = next++) {
            try {
                task(i);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(mutex);
                failures.emplace(i, std::current_exception());
            }
        }
    };
    // Isolated, so that a thread that waits here while it holds a Lazy's lock takes no outer task.
    pool_->arena.execute([&] {
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, std::min(count, threads()), work,
                              tbb::simple_partitioner());
        });
    });
    if (!failures.empty()) {
        std::rethrow_exception(failures.begin()->second);
    }
}

void request_cancellation() {
    cancelled = true;
}

bool is_cancelled() {
    return cancelled;
}

void require_memory(double bytes, std::string_view what) {
    static const double limit = memory_limit();
    if (bytes > limit) {
        throw InputError(fmt::format("{} would take about {:.1f} GB of memory, and {:.1f} GB are "
                                     "available; use fewer variables or rows, or a larger machine",
                                     what, bytes / 1e9, limit / 1e9));
    }
}

Random HostContext::random(std::string_view role) const {
    return Random(key_.seed, key_.repeat).fork("fold " + key_.fold).fork(role);
}

Random HostContext::repeat_random(std::string_view role) const {
    return Random(key_.seed, key_.repeat).fork("repeat").fork(role);
}

void HostContext::parallel_for(std::size_t count,
                               const std::function<void(std::size_t)>& task) const {
    machine_.parallel_for(count, task);
}

void HostContext::check_cancelled() const {
    if (cancelled) {
        throw Cancelled{};
    }
}

void HostContext::require_memory(double bytes, std::string_view what) const {
    host::require_memory(bytes, what);
}

void HostContext::notice(std::string text) {
    say(false, std::move(text));
}

void HostContext::warn(std::string text) {
    say(true, std::move(text));
}

void HostContext::say(bool warning, std::string text) {
    const std::scoped_lock lock(mutex_);
    add_notices(notices_, {{.warning = warning, .estimator = estimator_, .text = std::move(text)}});
}

std::vector<std::shared_ptr<const Plugin>> HostContext::plugins(Kind kind) const {
    return default_plugins(machine_.registry(), kind);
}

std::vector<Notice> HostContext::notices() const {
    const std::scoped_lock lock(mutex_);
    return notices_;
}

void add_notices(std::vector<Notice>& notices, const std::vector<Notice>& more) {
    for (const Notice& notice : more) {
        if (std::ranges::find(notices, notice) == notices.end()) {
            notices.push_back(notice);
        }
    }
}

} // namespace ebmlab::host
