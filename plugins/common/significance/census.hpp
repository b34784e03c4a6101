#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace ebmlab::significance {

/// Counts more positive numbers than could be kept, in 65,536 bins of about equal ratio. Its counts
/// do not depend on the order in which it hears of them.
class Census {
public:
    static constexpr std::size_t bins = 1U << 16U;

    /// Numbers beyond the ends count in the first and the last bin.
    Census(double low, double high);

    /// The bits of positive numbers rise with them.
    [[nodiscard]] std::size_t bin_of(double number) const {
        const auto bits = std::max(std::bit_cast<std::uint64_t>(number), first_);
        return std::min<std::size_t>((bits - first_) >> shift_, bins - 1);
    }
    /// The least number of a bin. `bins` gives the end of the last.
    [[nodiscard]] double edge(std::size_t bin) const {
        return std::bit_cast<double>(first_ + (bin << shift_));
    }

    void add(double number) { ++counts_[bin_of(number)]; }
    void add(const Census& other);

    [[nodiscard]] std::size_t count(std::size_t bin) const { return counts_[bin]; }
    [[nodiscard]] std::size_t total() const;
    /// The bin of the middle number, or of the upper of the two.
    [[nodiscard]] std::size_t median_bin() const;

private:
    std::uint64_t first_;
    unsigned shift_;
    std::vector<std::size_t> counts_;
};

} // namespace ebmlab::significance
