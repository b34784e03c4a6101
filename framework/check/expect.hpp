#pragma once

#include "registry/configured.hpp"

#include <ebmlab/random.hpp>

// What checks assert. Each throws std::runtime_error with the words for the plugin's author.
namespace ebmlab::host::check {

void expect(bool holds, const std::string& complaint);

/// Entry by entry, within `tolerance` of the largest expected entry, or of 0.001 if that is more.
void expect_close(const arma::mat& given, const arma::mat& expected, double tolerance,
                  std::string_view name, std::string_view source);

/// Each column of `batches` is an independent estimate. Their mean must be `expected`, within six
/// standard errors.
void expect_mean(const arma::mat& batches, const arma::vec& expected, std::string_view name,
                 std::string_view source);

/// Each capability of the SDK that the plugin provides must be inherited by one of `objects`.
void expect_inherited(const Configured& plugin, const std::vector<const Capable*>& objects,
                      std::string_view objects_name);

/// The derivative of `function` at zero, by central differences.
arma::vec slope_at_zero(const std::function<arma::vec(double)>& function);
/// How far slope_at_zero() may be from a right derivative, also one computed in single precision.
inline constexpr double slope_tolerance = 2e-3;

/// Equal for equal content, bit for bit. Expects that it holds no NaN.
std::string digest_of(const arma::mat& values);
std::string digest_of(const Archive& archive);
/// The same for a table, in which NaN is a missing cell.
std::string digest_of_cells(arma::mat cells);

/// What `object.save()` writes.
template <class T> Archive archive_of(const T& object) {
    Archive archive;
    object.save(archive);
    return archive;
}

} // namespace ebmlab::host::check
