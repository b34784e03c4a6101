#pragma once

#include "storage/files.hpp"

#include <ebmlab/error.hpp>

#include <optional>

namespace ebmlab::host {

/// Why some work gave no result.
struct Setback {
    /// False when the data merely ruled it out.
    bool failed = false;
    std::string reason;

    [[noreturn]] void raise() const {
        if (failed) {
            throw std::runtime_error(reason);
        }
        throw Skipped(reason);
    }
};

/// How the notice starts that says why a metric, an analysis or an output was skipped.
inline std::string left_out_words(const std::string& id) {
    return '`' + id + "` was left out: ";
}

/// Keeps a plugin's exception from taking other work down. Bad input, a full disk and Ctrl-C pass.
template <class Work> std::optional<Setback> attempt(Work&& work) {
    try {
        std::forward<Work>(work)();
        return std::nullopt;
    } catch (const InputError&) {
        throw;
    } catch (const WriteError&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Skipped& reason) {
        return Setback{.failed = false, .reason = reason.what()};
    } catch (const std::bad_alloc&) {
        return Setback{.failed = true, .reason = "it ran out of memory; use fewer threads or rows"};
    } catch (const std::exception& error) {
        return Setback{.failed = true, .reason = error.what()};
    } catch (...) {
        return Setback{.failed = true,
                       .reason = "a plugin threw something that is no std::exception"};
    }
}

} // namespace ebmlab::host
