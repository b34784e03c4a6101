#pragma once

#include <ebmlab/context.hpp>

namespace ebmlab::ising {

/// The loss at one point, and on request its gradient.
struct LossValue {
    double value = 0.0;
    /// The derivative by the coupling that i and j share. Symmetric; ignore its diagonal.
    arma::mat by_pair = {};
    arma::vec by_bias = {};
};

/// Minus the mean over rows of the sum over spins of log P(s_i | the others), where spin i feels
/// the field b_i + sum_j J_ij (s_j - centre_j). Products are taken in T, float or double.
template <class T> class PseudolikelihoodLoss {
public:
    /// Reads only the given `columns`. Their `centre` lies strictly between -1 and 1.
    PseudolikelihoodLoss(const Samples& samples, const arma::uvec& columns,
                         const arma::vec& centre);

    [[nodiscard]] LossValue at(const arma::mat& couplings, const arma::vec& biases,
                               bool with_gradient, Context& context) const;

private:
    /// Distinct centred rows, few enough to stay in the cache between the two products.
    struct Block {
        arma::Mat<T> spins;
        arma::Col<T> weights;
    };

    std::vector<Block> blocks_;
};

extern template class PseudolikelihoodLoss<float>;
extern template class PseudolikelihoodLoss<double>;

} // namespace ebmlab::ising
