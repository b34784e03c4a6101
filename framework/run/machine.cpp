#include "run/machine.hpp"

#include <atomic>
#include <cblas.h>
#include <malloc.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace ebmlab::host {
namespace {

std::atomic<bool> cancelled{false};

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

} // namespace ebmlab::host
