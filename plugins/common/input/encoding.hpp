#pragma once

#include <string>
#include <string_view>

namespace ebmlab::input {

/// Whether the first bytes could be text in an encoding that as_utf8() knows.
bool looks_like_text(std::string_view bytes);

/// UTF-8, UTF-16 or Latin-1 as UTF-8 without a byte-order mark: a view of `bytes` or of `storage`.
std::string_view as_utf8(const std::string& file, std::string_view bytes, std::string& storage);

} // namespace ebmlab::input
