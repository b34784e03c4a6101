#include "common/significance/census.hpp"

#include <numeric>

namespace ebmlab::significance {

Census::Census(double low, double high)
    : first_(std::bit_cast<std::uint64_t>(low)),
      shift_(static_cast<unsigned>(
          std::bit_width((std::bit_cast<std::uint64_t>(high) - first_ - 1) / bins))),
      counts_(bins) {}

void Census::add(const Census& other) {
    std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus{});
}

std::size_t Census::total() const {
    return std::reduce(counts_.begin(), counts_.end());
}

std::size_t Census::median_bin() const {
    const std::size_t half = total() / 2;
    std::size_t bin = 0;
    for (std::size_t up_to = counts_[0]; up_to <= half && bin + 1 < bins;) {
        up_to += counts_[++bin];
    }
    return bin;
}

} // namespace ebmlab::significance
