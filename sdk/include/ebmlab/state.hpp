#pragma once

#include <ebmlab/archive.hpp>
#include <ebmlab/error.hpp>
#include <ebmlab/memo.hpp>

#include <fmt/core.h>
#include <string_view>

namespace ebmlab {

/// Names something that one plugin provides and another needs. A capability is a type with a
/// `static constexpr Capability capability`, and either pure virtual functions or nothing else.
struct Capability {
    /// Versioned, as in `mylab.energy/1`. A changed interface takes a new id and a new type name.
    std::string_view id;
    /// Completes "it needs ...".
    std::string_view meaning;
};

/// Something that inherits capabilities.
class Capable {
public:
    virtual ~Capable() = default;

    /// Null when the capability is absent.
    template <class C> [[nodiscard]] const C* find() const { return dynamic_cast<const C*>(this); }

    /// Throws Skipped when the capability is absent.
    template <class C> [[nodiscard]] const C& as() const {
        if (const C* found = find<C>()) {
            return *found;
        }
        throw Skipped(fmt::format("it needs {}", C::capability.meaning));
    }
};

/// A model with all its parameters set: a checkpoint of training. Immutable and thread-safe.
class State : public Capable {
public:
    /// Saves what Model::load() reads.
    virtual void save(Archive& archive) const = 0;
    /// For work that several metrics share, such as equilibrated chains.
    [[nodiscard]] const Memo& memo() const { return memo_; }

private:
    Memo memo_;
};

using SharedState = std::shared_ptr<const State>;

} // namespace ebmlab
