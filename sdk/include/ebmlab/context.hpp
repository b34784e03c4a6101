#pragma once

#include <ebmlab/plugin.hpp>
#include <ebmlab/random.hpp>
#include <ebmlab/samples.hpp>

#include <functional>

namespace ebmlab {

/// Ascending row indices.
struct Split {
    arma::uvec train;
    arma::uvec test;
};

/// Everything that a plugin gets from the host, which alone implements it. Thread-safe.
class Context {
public:
    Context() = default;
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    virtual ~Context() = default;

    /// The start of the stream keyed by seed, repeat, fold and `role`: two calls give equal
    /// streams.
    [[nodiscard]] virtual Random random(std::string_view role) const = 0;
    /// Like random(), but the same in every fold and for the test source. Draw a truth from it.
    [[nodiscard]] virtual Random repeat_random(std::string_view role) const = 0;
    /// The host's own folds: each row is tested once, groups stay whole, and rows in time order
    /// form blocks. Throws Skipped when there are too few rows.
    [[nodiscard]] virtual std::vector<Split> folds(const Samples& samples,
                                                   std::size_t count) const = 0;

    /// Calls `task(0)` to `task(count - 1)` on the host's threads. To keep results independent of
    /// their number, cut work into fixed chunks and add the chunks' results up in order.
    virtual void parallel_for(std::size_t count,
                              const std::function<void(std::size_t)>& task) const = 0;
    /// Throws Cancelled after Ctrl-C. Call it about once a second in long work.
    virtual void check_cancelled() const = 0;
    /// Throws InputError, with the estimate, when `what` would not fit in memory.
    virtual void require_memory(double bytes, std::string_view what) const = 0;

    /// Tells the user what was done, in one whole sentence. Repeats are shown once, and what is
    /// said inside a fold or a refit is dropped.
    virtual void notice(std::string text) = 0;
    /// The same, for a reason to distrust the result.
    virtual void warn(std::string text) = 0;

    /// Every plugin of a kind that can run on its defaults, in order of name.
    [[nodiscard]] virtual std::vector<std::shared_ptr<const Plugin>> plugins(Kind kind) const = 0;
};

} // namespace ebmlab
