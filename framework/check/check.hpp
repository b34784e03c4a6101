#pragma once

#include <ebmlab/archive.hpp>

#include <functional>

// One check of the conformance suite, and how it is carried out.
namespace ebmlab::host::check {

/// Says what is being tried, so that a failure or a crash can name it.
using Trail = std::function<void(const std::string&)>;

struct Check {
    std::string name;
    /// Throws Skipped when it does not apply, and anything else when the plugin fails it.
    std::function<void(const Trail&)> run;
};

struct Verdict {
    enum class Grade : std::uint8_t { passed, not_checked, failed };

    Grade grade = Grade::failed;
    std::string reason;
};

/// Runs a check in a process of its own: crashing, printing and running past `seconds` fail it.
/// The caller must not have started threads.
Verdict run_isolated(const Check& check, unsigned seconds);

} // namespace ebmlab::host::check
