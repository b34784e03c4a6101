#pragma once

#include "support/harness.hpp"

namespace ebmlab::test {

/// Runs a shell command in `work`, with the program that was built as `ebmlab` on its path.
Outcome shell(const std::shared_ptr<TempFolder>& work, const std::string& command);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace ebmlab::test
