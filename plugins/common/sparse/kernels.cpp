#include "common/sparse/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

// Highway compiles this file once per instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/sparse/kernels.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ebmlab::sparse::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, block_padding>;

/// Several columns share each load and store of the sum.
template <std::size_t... K>
void add_group(const double* const* columns, const double* factors, std::span<double> sum,
               bool is_first, std::index_sequence<K...> /*group*/) {
    const Doubles d;
    const std::array<const double*, sizeof...(K)> from{columns[K]...};
    const std::array<double, sizeof...(K)> by{factors[K]...};
    double* const to = sum.data();
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= sum.size(); i += hn::Lanes(d)) {
        auto total = is_first ? hn::Zero(d) : hn::LoadU(d, to + i);
        ((total = hn::MulAdd(hn::Set(d, by[K]), hn::LoadU(d, from[K] + i), total)), ...);
        hn::StoreU(total, d, to + i);
    }
    for (; i < sum.size(); ++i) {
        to[i] = (is_first ? 0.0 : to[i]) + ((by[K] * from[K][i]) + ...);
    }
}

/// In groups of `Group`, and what is left over in one smaller group.
template <std::size_t Group>
void add_groups(std::span<const double* const> columns, const double* factors,
                std::span<double> sum, std::size_t done) {
    for (; done + Group <= columns.size(); done += Group) {
        add_group(&columns[done], factors + done, sum, done == 0,
                  std::make_index_sequence<Group>());
    }
    if constexpr (Group > 1) {
        add_groups<Group - 1>(columns, factors, sum, done);
    }
}

void add_all(std::span<const double* const> columns, const double* factors, std::span<double> sum) {
    if (columns.empty()) {
        std::ranges::fill(sum, 0.0);
    }
    add_groups<8>(columns, factors, sum, 0);
}

/// The outcomes are gathered in words, as a branch on each would be mispredicted.
std::size_t list_beyond(std::span<const double> target, const double* fitted,
                        const double* penalties, double scale, double margin,
                        std::uint32_t* places) {
    const Doubles d;
    std::size_t count = 0;
    for (std::size_t first = 0; first < target.size(); first += 64) {
        const std::size_t end = std::min(first + 64, target.size());
        std::uint64_t word = 0;
        std::size_t i = first;
        for (; i + hn::Lanes(d) <= end; i += hn::Lanes(d)) {
            const auto gap = hn::Abs(hn::Sub(hn::LoadU(d, &target[i]), hn::LoadU(d, fitted + i)));
            const auto excess = hn::NegMulAdd(hn::Set(d, scale), hn::LoadU(d, penalties + i), gap);
            std::array<std::uint8_t, 8> bits{};
            hn::StoreMaskBits(d, hn::Gt(excess, hn::Set(d, margin)), bits.data());
            word |= std::uint64_t{bits[0]} << (i - first);
        }
        for (; i < end; ++i) {
            const bool is_beyond =
                std::abs(target[i] - fitted[i]) - (scale * penalties[i]) > margin;
            word |= static_cast<std::uint64_t>(is_beyond) << (i - first);
        }
        for (; word != 0; word &= word - 1) {
            places[count++] = static_cast<std::uint32_t>(first + std::countr_zero(word));
        }
    }
    return count;
}

double copy_over(double* old, std::span<const double> fresh, double overshoot) {
    const Doubles d;
    auto changes = hn::Zero(d);
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= fresh.size(); i += hn::Lanes(d)) {
        const auto values = hn::LoadU(d, &fresh[i]);
        const auto moves = hn::Sub(values, hn::LoadU(d, old + i));
        changes = hn::Max(changes, hn::Abs(moves));
        hn::StoreU(hn::MulAdd(hn::Set(d, overshoot), moves, values), d, old + i);
    }
    double largest = hn::GetLane(hn::MaxOfLanes(d, changes));
    for (; i < fresh.size(); ++i) {
        largest = std::max(largest, std::abs(fresh[i] - old[i]));
        old[i] = fresh[i] + (overshoot * (fresh[i] - old[i]));
    }
    return largest;
}

double descend_once(const double* block, const double* penalties, std::span<double> values,
                    std::span<double> residual) {
    const Doubles d;
    double* const rest = residual.data();
    const std::size_t stride = residual.size();
    double largest = 0.0;
    for (std::size_t k = 0; k < values.size(); ++k) {
        const double free = values[k] + rest[k];
        const double value = free - std::min(std::max(free, -penalties[k]), penalties[k]);
        const double move = value - values[k];
        if (move == 0.0) {
            continue;
        }
        values[k] = value;
        largest = std::max(largest, std::abs(move));
        const auto factor = hn::Set(d, move);
        const double* column = block + (k * stride);
        for (std::size_t i = 0; i < stride; i += hn::Lanes(d)) {
            hn::StoreU(hn::NegMulAdd(factor, hn::LoadU(d, column + i), hn::LoadU(d, rest + i)), d,
                       rest + i);
        }
    }
    return largest;
}

} // namespace ebmlab::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ebmlab::sparse {

HWY_EXPORT(add_all);
HWY_EXPORT(list_beyond);
HWY_EXPORT(copy_over);
HWY_EXPORT(descend_once);

void combine_columns(std::span<const double* const> columns, const double* factors,
                     std::span<double> sum) {
    HWY_DYNAMIC_DISPATCH(add_all)(columns, factors, sum);
}

std::size_t find_beyond(std::span<const double> target, const double* fitted,
                        const double* penalties, double scale, double margin,
                        std::uint32_t* places) {
    return HWY_DYNAMIC_DISPATCH(list_beyond)(target, fitted, penalties, scale, margin, places);
}

double overwrite(double* old, std::span<const double> fresh, double overshoot) {
    return HWY_DYNAMIC_DISPATCH(copy_over)(old, fresh, overshoot);
}

double descend(const double* block, const double* penalties, std::span<double> values,
               std::span<double> residual) {
    return HWY_DYNAMIC_DISPATCH(descend_once)(block, penalties, values, residual);
}

} // namespace ebmlab::sparse
#endif
