#pragma once

#include <armadillo>
#include <cstdint>
#include <string>
#include <vector>

namespace ebmlab::detail {

/// What must agree between the host and a plugin's binary. The host reads it from an ELF section
/// before it loads the library. It catches accidents; it is no sandbox.
struct Stamp {
    /// Raised whenever a layout or a virtual table in the SDK changes.
    std::uint32_t sdk_abi = 3;
    std::uint32_t armadillo_version = (ARMA_VERSION_MAJOR * 1000) + ARMA_VERSION_MINOR;
    std::uint32_t matrix_size = sizeof(arma::mat);
    std::uint32_t index_size = sizeof(arma::uword);
    // These two differ with the standard library, its string ABI and its debug mode.
    std::uint32_t string_size = sizeof(std::string);
    std::uint32_t vector_size = sizeof(std::vector<double>);

    bool operator==(const Stamp&) const = default;
};

} // namespace ebmlab::detail
