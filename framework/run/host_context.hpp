#pragma once

#include "registry/registry.hpp"
#include "results/results.hpp"

#include <atomic>

namespace ebmlab::host {

/// What all runs of one command share.
class Machine {
public:
    /// Zero `threads` means all processors.
    Machine(const Registry& registry, std::size_t threads, std::size_t blas_threads = 1);

    void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) const;
    [[nodiscard]] const Registry& registry() const { return registry_; }
    [[nodiscard]] std::size_t threads() const;

private:
    struct Pool;

    const Registry& registry_;
    std::shared_ptr<Pool> pool_;
};

/// Makes every context throw Cancelled. Safe in a signal handler.
void request_cancellation();
bool is_cancelled();

/// Throws InputError when `bytes` are past the machine's memory or the process's limits.
void require_memory(double bytes, std::string_view what);

/// What a random stream depends on, besides its role.
struct StreamKey {
    std::uint64_t seed = 1;
    std::size_t repeat = 0;
    /// Empty for all training rows; otherwise names the fold, the refit or the test source.
    std::string fold = {};
};

class HostContext final : public Context {
public:
    /// Notices are put down to `estimator`.
    HostContext(const Machine& machine, StreamKey key, std::string estimator = {})
        : machine_(machine), key_(std::move(key)), estimator_(std::move(estimator)) {}

    [[nodiscard]] Random random(std::string_view role) const override;
    [[nodiscard]] Random repeat_random(std::string_view role) const override;
    void parallel_for(std::size_t count,
                      const std::function<void(std::size_t)>& task) const override;
    void check_cancelled() const override;
    void require_memory(double bytes, std::string_view what) const override;
    void notice(std::string text) override;
    void warn(std::string text) override;
    [[nodiscard]] std::vector<std::shared_ptr<const Plugin>> plugins(Kind kind) const override;

    [[nodiscard]] std::vector<Notice> notices() const;

private:
    void say(bool warning, std::string text);

    const Machine& machine_;
    StreamKey key_;
    std::string estimator_;
    mutable std::mutex mutex_;
    std::vector<Notice> notices_;
};

/// Appends those of `more` that are not yet in `notices`.
void add_notices(std::vector<Notice>& notices, const std::vector<Notice>& more);

} // namespace ebmlab::host
