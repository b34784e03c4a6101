#include "engine/runtime.hpp"

#include "registry/control_groups.hpp"
#include "registry/memory.hpp"

#include <ebmlab/detail/memory_guard.hpp>

#include <cblas.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace ebmlab::host {
namespace {

/// OpenBLAS has one setting for the process, so the last call of any session restores it.
class BlasThreads {
public:
    void enter(int wanted) {
        const std::scoped_lock lock(mutex_);
        if (calls_++ == 0) {
            before_ = openblas_get_num_threads();
        }
        openblas_set_num_threads(wanted);
    }

    void leave() {
        const std::scoped_lock lock(mutex_);
        if (--calls_ == 0) {
            openblas_set_num_threads(before_);
        }
    }

private:
    std::mutex mutex_;
    std::size_t calls_ = 0;
    int before_ = 1;
};

BlasThreads process_blas_threads;

std::size_t processors() {
    return static_cast<std::size_t>(tbb::info::default_concurrency());
}

/// OpenBLAS is built for at most this many callers.
constexpr std::size_t max_threads = 64;

} // namespace

struct Runtime::Pool {
    explicit Pool(std::size_t threads) : arena(static_cast<int>(threads)) {}

    tbb::task_arena arena;
    std::mutex mutex;
    std::size_t calls = 0;
    /// TBB starts no more threads than there are processors, unless the process allows it.
    std::optional<tbb::global_control> allowance;
};

Runtime::Runtime(std::shared_ptr<const Registry> registry, std::size_t threads,
                 std::size_t blas_threads, std::shared_ptr<Observer> observer)
    : registry_(std::move(registry)),
      observer_(observer ? std::move(observer) : std::make_shared<Observer>()),
      threads_(threads_for(threads)), blas_threads_(blas_threads),
      pool_(std::make_unique<Pool>(threads_)) {
    detail::set_matrix_guard(require_room_for_matrix);
}

Runtime::~Runtime() = default;

std::size_t Runtime::threads_for(std::size_t wanted) {
    // TBB does not see a control group's quota.
    static const auto allowed = static_cast<std::size_t>(
        std::min(static_cast<double>(processors()), std::ceil(read_group_caps().processors)));
    return std::min(wanted > 0 ? wanted : allowed, max_threads);
}

Runtime::Call::Call(const Runtime& runtime) : runtime_(runtime) {
    Pool& pool = *runtime.pool_;
    const std::scoped_lock lock(pool.mutex);
    if (pool.calls++ > 0) {
        return;
    }
    runtime.cancelled_ = false;
    if (runtime.threads_ > processors()) {
        pool.allowance.emplace(tbb::global_control::max_allowed_parallelism, runtime.threads_);
    }
    process_blas_threads.enter(static_cast<int>(runtime.blas_threads_));
}

Runtime::Call::~Call() {
    Pool& pool = *runtime_.pool_;
    const std::scoped_lock lock(pool.mutex);
    if (--pool.calls == 0) {
        pool.allowance.reset();
        process_blas_threads.leave();
    }
}

void Runtime::parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) const {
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

} // namespace ebmlab::host
