#pragma once

#include <ebmlab/context.hpp>
#include <ebmlab/table.hpp>

namespace ebmlab::network {

/// For each pair of variables, the product of their scales: covariance in the file over here.
arma::mat pair_scales(const Samples& samples);

/// A square matrix with the names in its first row and column. The corner says whether the values
/// refer to transformed variables.
Table matrix_table(const arma::mat& matrix, const Samples& samples);

inline constexpr const char* max_variables_help =
    "Write no N x N table for more variables than this.";

/// Whether the output `name` leaves its matrix out, which it then says. Throws InputError if the
/// table would not fit in memory.
bool leaves_matrix_out(std::string_view name, std::size_t width,
                       std::optional<std::size_t> max_variables, Context& context);

} // namespace ebmlab::network
