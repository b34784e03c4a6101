#include "run/host_context.hpp"

#include "registry/configured.hpp"
#include "run/splitter.hpp"
#include "storage/memory.hpp"

namespace ebmlab::host {

Random HostContext::random(std::string_view role) const {
    return Random(key_.seed, key_.repeat).fork("fold " + key_.fold).fork(role);
}

Random HostContext::repeat_random(std::string_view role) const {
    return Random(key_.seed, key_.repeat).fork("repeat").fork(role);
}

std::vector<Split> HostContext::folds(const Samples& samples, std::size_t count) const {
    return split_folds(samples, count, random("folds"));
}

void HostContext::parallel_for(std::size_t count,
                               const std::function<void(std::size_t)>& task) const {
    machine_.parallel_for(count, task);
}

void HostContext::check_cancelled() const {
    if (is_cancelled()) {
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
