#pragma once

#include <ebmlab/state.hpp>

namespace ebmlab::rbm {

/// A Bipartite state that remembers where its clusters are, which chains from noise may never find.
struct Seeds {
    static constexpr Capability capability{"ebmlab.rbm_seeds/1",
                                           "a restricted Boltzmann machine with seeds for chains"};
    virtual ~Seeds() = default;

    /// Hidden states, one per row, each drawn given a random training row. There may be none.
    [[nodiscard]] virtual arma::mat seeds() const = 0;
};

} // namespace ebmlab::rbm
