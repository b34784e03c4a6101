#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeinfo>

namespace ebmlab {

/// A value that is computed on first use, once, whichever thread asks.
template <class T> class Lazy {
public:
    template <class Compute> const T& get(Compute&& compute) const {
        const std::scoped_lock lock(mutex_);
        if (!value_) {
            value_.emplace(std::forward<Compute>(compute)());
        }
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<T> value_;
};

/// Lazy values by key, so that plugins share work on the same rows or checkpoint.
/// The key must determine the value: a result may not depend on who asked first.
class Memo {
public:
    template <class T, class Compute>
    const T& get(const std::string& key, Compute&& compute) const {
        std::unique_lock lock(mutex_);
        auto& slot = slots_[typeid(T).name() + key];
        if (!slot) {
            slot = std::make_shared<Lazy<T>>();
        }
        const auto* lazy = static_cast<const Lazy<T>*>(slot.get());
        lock.unlock();
        return lazy->get(std::forward<Compute>(compute));
    }

private:
    mutable std::mutex mutex_;
    mutable std::map<std::string, std::shared_ptr<void>> slots_;
};

} // namespace ebmlab
