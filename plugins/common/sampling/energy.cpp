#include "common/sampling/energy.hpp"

namespace ebmlab::sampling {

EnergyRef::EnergyRef(const State& state) {
    if (const auto* layered = state.find<Bipartite>()) {
        bipartite_ = &layered->bipartite_energy();
    } else {
        pairwise_ = &state.as<Pairwise>().pairwise_energy();
    }
}

std::size_t EnergyRef::width() const {
    return pairwise_ != nullptr ? pairwise_->couplings.n_rows : bipartite_->weights.n_rows;
}

} // namespace ebmlab::sampling
