#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ebmlab::input {

/// A user's text in quotes, shortened and on one line, for a message.
std::string shown(std::string_view text);

/// Up to eight of the names, for a message.
std::string some_of(const std::vector<std::string>& names);

} // namespace ebmlab::input
