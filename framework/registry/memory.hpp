#pragma once

#include <string>
#include <string_view>

namespace ebmlab::host {

/// Throws InputError when `bytes` are past the machine's memory or the process's limits.
void require_memory(double bytes, std::string_view what);

/// The guard of the SDK's lazy matrices. It counts what is in use, as each fold may ask for one,
/// and a working copy.
void require_room_for_matrix(std::size_t size);

/// The bytes that `ulimit -v` and `-d` still let the process map. Infinite without either.
double unmapped_room();

/// The most memory that the process could have in use. `ulimit` also counts what is mapped and not
/// in use, such as libraries and buffers.
double usable_memory();

/// The start of a refusal, to which the caller adds its advice.
std::string memory_shortage(double bytes, double limit, std::string_view what);

} // namespace ebmlab::host
