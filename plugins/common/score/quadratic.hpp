#pragma once

#include <ebmlab/capabilities/score.hpp>

// The energy x' J x / 2 for a symmetric J, whose N^2 entries are the parameters, column by column.
// `centred` holds the rows less the model's mean. The functions mirror EnergyDerivatives.
namespace ebmlab::score {

EnergyTerms quadratic_terms(const arma::mat& couplings, const arma::mat& centred);
arma::vec quadratic_pullback(const arma::mat& centred, const EnergyTerms& weights);
arma::mat quadratic_features(const arma::mat& centred);

} // namespace ebmlab::score
