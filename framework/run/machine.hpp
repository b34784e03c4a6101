#pragma once

#include "registry/registry.hpp"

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

} // namespace ebmlab::host
