#include "common/rbm/pattern_law.hpp"

#include <boost/math/tools/roots.hpp>

namespace ebmlab::rbm {

const std::vector<Block>& planted_blocks(const Truth& truth) {
    if (!truth.law) {
        throw Skipped("it needs the patterns' law, which does not survive a transform");
    }
    return truth.law->as<PatternLaw>().blocks();
}

arma::mat block_directions(const std::vector<Block>& blocks) {
    arma::mat directions(blocks.front().signs.n_elem, blocks.size());
    for (std::size_t k = 0; k < blocks.size(); ++k) {
        directions.col(k) = blocks[k].signs / std::sqrt(blocks[k].size());
    }
    return directions;
}

double magnetisation(double beta) {
    constexpr double smallest = 1e-7;
    const auto excess = [beta](double m) { return std::tanh(beta * m) - m; };
    if (excess(smallest) <= 0.0) {
        return 0.0;
    }
    return boost::math::tools::bisect(excess, smallest, 1.0,
                                      boost::math::tools::eps_tolerance<double>())
        .first;
}

} // namespace ebmlab::rbm
