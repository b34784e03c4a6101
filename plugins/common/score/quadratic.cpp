#include "common/score/quadratic.hpp"

namespace ebmlab::score {

EnergyTerms quadratic_terms(const arma::mat& couplings, const arma::mat& centred) {
    arma::mat score = -centred * couplings;
    arma::vec energy = -0.5 * arma::sum(score % centred, 1);
    return {.energy = std::move(energy),
            .score = std::move(score),
            .laplacian = arma::vec(centred.n_rows, arma::fill::value(arma::trace(couplings)))};
}

arma::vec quadratic_pullback(const arma::mat& centred, const EnergyTerms& weights) {
    arma::mat partner = centred;
    partner.each_col() %= 0.5 * weights.energy;
    partner -= weights.score;
    const arma::mat lone = centred.t() * partner;
    arma::mat gradient = 0.5 * (lone + lone.t());
    gradient.diag() += arma::accu(weights.laplacian);
    return arma::vectorise(gradient);
}

arma::mat quadratic_features(const arma::mat& centred) {
    const std::size_t n = centred.n_cols;
    arma::mat features(n * n, centred.n_rows * n, arma::fill::zeros);
    for (std::size_t s = 0; s < centred.n_rows; ++s) {
        for (std::size_t i = 0; i < n; ++i) {
            for (std::size_t j = 0; j < n; ++j) {
                features((j * n) + i, (s * n) + i) -= 0.5 * centred(s, j);
                features((i * n) + j, (s * n) + i) -= 0.5 * centred(s, j);
            }
        }
    }
    return features;
}

} // namespace ebmlab::score
