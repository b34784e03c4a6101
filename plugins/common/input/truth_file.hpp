#pragma once

#include "common/input/document.hpp"

// A file of known couplings or edges, to judge fits against.
namespace ebmlab::input {

/// Whether the document lists pairs of variables, as opposed to holding a matrix.
bool is_edge_list(const Document& document);

/// `all` names every variable of the data file, and `kept` the ones in use, in their order.
Truth read_truth(const Document& document, const std::vector<std::string>& all,
                 const std::vector<std::string>& kept, Context& context);

} // namespace ebmlab::input
