#include "sampling/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

// Lines are held in arrays of vectors, which rules out vectors whose size is unknown.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_TARGET_INCLUDE "sampling/kernels.cpp"
#include <hwy/foreach_target.h>

#include "sampling/conversions-inl.hpp"
#include "sampling/rounded_draws-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ebmlab::toolkit::HWY_NAMESPACE {
namespace {

// Fields

using PartialSums = Line[groups][patterns];

void sum_fields(const Line* weights, const Line& bias, const std::uint32_t* bits, std::size_t words,
                std::size_t chains, Line* fields) {
    PartialSums table;
    for (std::size_t w = 0; w < words; ++w, weights += word_size, bits += tile_size) {
        const RowFinder<Line> finder(table, bits, chains);
        tabulate<parts>(df, weights, table);
        const Line* next = w + 1 < words ? weights + word_size : weights;
        const Line* start = w == 0 ? &bias : fields;
        const std::size_t stride = w == 0 ? 0 : 1;
        for (std::size_t c = 0; c < chains; ++c, start += stride) {
            prefetch(next[c / (tile_size / word_size)]);
            Sum sum(*start);
            EBMLAB_UNROLL
            for (std::size_t g = 0; g < groups; ++g) {
                sum.add(finder.row(c, g));
            }
            sum.write(fields[c]);
        }
    }
}

void sum_listed_fields(const Line* weights, const Line& bias, const OnLists& lists, Line* fields) {
    HWY_ALIGN float near[(OnLists::span + 1) * word_size];
    std::fill_n(near + OnLists::span * word_size, word_size, 0.0F);
    const std::uint32_t* end = lists.ends;
    const std::uint16_t* place = lists.places;
    for (std::size_t first = 0; first < lists.words * word_size; first += OnLists::span) {
        std::memcpy(near, weights + first,
                    std::min(OnLists::span, lists.words * word_size - first) * sizeof(Line));
        for (std::size_t c = 0; c < lists.chains; ++c) {
            // Two sums, so that neither waits for its last addition.
            Sum even(first == 0 ? bias : fields[c]);
            Sum odd(0.0F);
            for (const std::uint16_t* last = lists.places + *end++; place != last; place += 2) {
                EBMLAB_UNROLL
                for (std::size_t p = 0; p < parts; ++p) {
                    even.part[p] = hn::Add(even.part[p], hn::Load(df, near + place[0] + p * lanes));
                    odd.part[p] = hn::Add(odd.part[p], hn::Load(df, near + place[1] + p * lanes));
                }
            }
            even.add(odd, 1.0F);
            even.write(fields[c]);
        }
    }
}

void sum_real_fields(const Line* weights, const Line& bias, const Line* values, std::size_t sources,
                     std::size_t chains, Line* fields) {
    for (std::size_t c = 0; c < chains; c += 2) {
        Sum first(bias);
        Sum second(bias);
        for (std::size_t j = 0; j < sources; ++j) {
            const Sum weight(weights[j]);
            const Line* pair = values + j / word_size * tile_size + c;
            first.add(weight, pair[0].at[j % word_size]);
            second.add(weight, pair[1].at[j % word_size]);
        }
        first.write(fields[c]);
        second.write(fields[c + 1]);
    }
}

// Draws

void draw_word(const Line* fields, const Bath& bath, std::uint32_t* bits) {
    Line noise[word_size];
    logistic_noise(*bath.generator, word_size, noise);
    const Sum offsets(*bath.offsets);
    for (std::size_t c = 0; c < word_size; ++c) {
        const Floats beta = all(bath.betas->at[c]);
        std::uint32_t word = 0;
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            const Floats odds = hn::MulAdd(load(fields[c], p), beta, offsets.part[p]);
            std::uint8_t mask[8] = {};
            hn::StoreMaskBits(df, hn::Gt(odds, load(noise[c], p)), mask);
            word |= (std::uint32_t{mask[0]} | std::uint32_t{mask[1]} << 8U) << (p * lanes);
        }
        bits[c] = word;
    }
}

void draw_gaussian_word(Line* fields, const Bath& bath, float variance) {
    Line noise[word_size];
    normal_noise(*bath.generator, noise);
    const float deviation = std::sqrt(variance);
    for (std::size_t c = 0; c < word_size; ++c) {
        Sum value(0.0F);
        value.add(Sum(fields[c]), variance * bath.betas->at[c]);
        value.add(Sum(noise[c]), deviation);
        value.write(fields[c]);
    }
}

/// One unit's new state, 0 or 1, in each chain of a block.
HWY_INLINE Sum decide(Sum field, const Line& betas, float offset, const Line& noise) {
    EBMLAB_UNROLL
    for (std::size_t p = 0; p < parts; ++p) {
        const Floats odds = hn::MulAdd(field.part[p], load(betas, p), all(offset));
        field.part[p] = hn::IfThenElseZero(hn::Gt(odds, load(noise, p)), all(1.0F));
    }
    return field;
}

HWY_INLINE void pack(const Line* states, std::size_t units, std::uint32_t* bits) {
    for (std::size_t p = 0; p < parts; ++p) {
        Words word = hn::Zero(du);
        for (std::size_t i = units; i-- > 0;) {
            // Bit 29 tells 1.0F from 0.0F.
            word = hn::Or(hn::Add(word, word),
                          hn::ShiftRight<29>(hn::BitCast(du, load(states[i], p))));
        }
        hn::StoreU(word, du, bits + p * lanes);
    }
}

void draw_word_in_turn(Line* fields, const Line* lower, std::size_t units, const Bath& bath,
                       std::uint32_t* bits) {
    Line noise[word_size];
    // Line i holds unit i's field in each chain, and then its state.
    Line* states = fields;
    logistic_noise(*bath.generator, units + units % 2, noise);
    transpose_square(states);
    // Two units at a time give the multipliers enough independent work.
    for (std::size_t i = 0; i < units; i += 2) {
        Sum first(states[i]);
        Sum second(states[i + 1]);
        for (std::size_t j = 0; j < i; ++j) {
            const Sum state(states[j]);
            first.add(state, lower[i].at[j]);
            second.add(state, lower[i + 1].at[j]);
        }
        const Sum drawn = decide(first, *bath.betas, bath.offsets->at[i], noise[i]);
        drawn.write(states[i]);
        second.add(drawn, lower[i + 1].at[i]);
        decide(second, *bath.betas, bath.offsets->at[i + 1], noise[i + 1]).write(states[i + 1]);
    }
    pack(states, units, bits);
}

HWY_INLINE Sum graph_field(const Graph& graph, std::size_t unit, const Line* states, float bias) {
    Sum field(bias);
    for (std::size_t k = graph.starts[unit]; k < graph.starts[unit + 1]; ++k) {
        field.add(Sum(states[graph.links[k].source]), graph.links[k].weight);
    }
    return field;
}

void graph_energies(const Graph& graph, const Line* states, double* energies) {
    std::fill_n(energies, word_size, 0.0);
    for (std::size_t i = 0; i < graph.units; ++i) {
        Line twice;
        graph_field(graph, i, states, 2 * graph.bias[i / word_size].at[i % word_size]).write(twice);
        for (std::size_t c = 0; c < word_size; ++c) {
            energies[c] += static_cast<double>(0.5F * twice.at[c] * states[i].at[c]);
        }
    }
}

void sweep_graph(const Graph& graph, const Bath& bath, std::size_t sweeps, Line* states,
                 std::uint32_t* bits, double* energies) {
    for (std::size_t i = 0; i < graph.units; ++i) {
        const Words bit = hn::Set(du, lane_bits.at[i % word_size]);
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            const Words word = hn::LoadU(du, bits + i / word_size * tile_size + p * lanes);
            store(where_set(word, bit, all(1.0F)), states[i], p);
        }
    }
    Line noise[word_size];
    for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
        for (std::size_t w = 0, first = 0; first < graph.units; ++w, first += word_size) {
            const std::size_t units = std::min(word_size, graph.units - first);
            logistic_noise(*bath.generator, units, noise);
            for (std::size_t i = 0; i < units; ++i) {
                const Sum field = graph_field(graph, first + i, states, graph.bias[w].at[i]);
                decide(field, *bath.betas, bath.offsets[w].at[i], noise[i])
                    .write(states[first + i]);
            }
        }
    }
    for (std::size_t first = 0; first < graph.units; first += word_size, bits += tile_size) {
        pack(states + first, std::min(word_size, graph.units - first), bits);
    }
    if (energies != nullptr) {
        graph_energies(graph, states, energies);
    }
}

// Statistics

void add_active_fields(const Line* fields, const std::uint32_t* bits, std::size_t chains,
                       double* sums) {
    for (std::size_t c = 0; c < chains; ++c) {
        const Words word = hn::Set(du, bits[c]);
        Floats sum = hn::Zero(df);
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            const Words bit = hn::Load(du, lane_bits.at + p * lanes);
            sum = hn::Add(sum, where_set(word, bit, load(fields[c], p)));
        }
        sums[c] += hn::GetLane(hn::SumOfLanes(df, sum));
    }
}

void add_active_weights(const Line* weights, const std::uint32_t* bits, std::size_t words,
                        std::size_t chains, double* sums) {
    for (std::size_t c = 0; c < chains; ++c) {
        sums[c] += sum_active(weights, bits + c, words);
    }
}

void add_softplus(const Line* fields, std::size_t chains, double* sums) {
    for (std::size_t c = 0; c < chains; ++c) {
        // One logarithm serves the product of a line's factors, each between 1/2 and 1.
        Floats positive = hn::Zero(df);
        Floats product = all(1.0F);
        for (std::size_t p = 0; p < parts; ++p) {
            const Floats x = load(fields[c], p);
            const Floats small = hn::Exp(df, hn::Max(hn::Neg(hn::Abs(x)), all(-60.0F)));
            positive = hn::Add(positive, hn::Max(x, hn::Zero(df)));
            product = hn::Mul(product, hn::MulAdd(small, all(0.5F), all(0.5F)));
        }
        sums[c] += hn::GetLane(hn::SumOfLanes(df, hn::Add(positive, hn::Log(df, product))));
    }
}

void logistic(Line* lines, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        EBMLAB_UNROLL
        for (std::size_t p = 0; p < parts; ++p) {
            // Exp does not saturate, and subnormal results would slow down every later sum.
            const Floats x = hn::Clamp(hn::Neg(load(lines[i], p)), all(-60.0F), all(60.0F));
            store(hn::Div(all(1.0F), hn::Add(all(1.0F), hn::Exp(df, x))), lines[i], p);
        }
    }
}

void count_differences(const std::uint64_t* one, const std::uint64_t* others, std::size_t length,
                       std::size_t count, double* differences) {
    for (std::size_t k = 0; k < count; ++k, others += length) {
        std::int64_t total = 0;
        EBMLAB_UNROLL
        for (std::size_t w = 0; w < length; ++w) {
            total += std::popcount(one[w] ^ others[w]);
        }
        differences[k] = static_cast<double>(total);
    }
}

// Potts variables

/// A line for each level, with a lane for each chain.
HWY_INLINE void sum_level_fields(const Site& site, const std::uint32_t* slots, std::size_t width,
                                 Line* fields) {
    HWY_ALIGN float sums[Site::most_levels];
    for (std::size_t c = 0; c < word_size; ++c, slots += width) {
        for (std::size_t first = 0; first < site.levels; first += lanes) {
            const auto row = [&](std::size_t j) HWY_ATTR {
                return hn::Load(df, site.table + (slots[j] * site.stride) + first);
            };
            // Two sums, so that neither waits for its last addition.
            Floats even = width % 2 == 1 ? row(width - 1) : hn::Zero(df);
            Floats odd = hn::Zero(df);
            for (std::size_t j = 0; j + 1 < width; j += 2) {
                even = hn::Add(even, row(j));
                odd = hn::Add(odd, row(j + 1));
            }
            hn::Store(hn::Add(even, odd), df, sums + first);
        }
        for (std::size_t level = 0; level < site.levels; ++level) {
            fields[level].at[c] = sums[level];
        }
    }
}

void draw_level(const Site& site, const std::uint32_t* slots, std::size_t width,
                Generator& generator, std::int32_t* levels) {
    Line fields[Site::most_levels];
    sum_level_fields(site, slots, width, fields);
    Line noise;
    random_bits(generator, 1, &noise);
    for (std::size_t p = 0; p < parts; ++p) {
        Floats largest = load(fields[0], p);
        for (std::size_t level = 1; level < site.levels; ++level) {
            largest = hn::Max(largest, load(fields[level], p));
        }
        Floats total = hn::Zero(df);
        for (std::size_t level = 0; level < site.levels; ++level) {
            const Floats field = hn::Max(hn::Sub(load(fields[level], p), largest), all(-60.0F));
            total = hn::Add(total, hn::Exp(df, field));
            store(total, fields[level], p);
        }
        const Floats mark = hn::Mul(total, uniform(load(noise, p), 1.0F));
        Floats passed = hn::Zero(df);
        for (std::size_t level = 0; level + 1 < site.levels; ++level) {
            passed = hn::Add(passed,
                             hn::IfThenElseZero(hn::Lt(load(fields[level], p), mark), all(1.0F)));
        }
        hn::StoreU(hn::ConvertTo(di, passed), di, levels + (p * lanes));
    }
}

const Kernels* kernel_table() {
    static constexpr Kernels table{.sum_fields = sum_fields,
                                   .sum_listed_fields = sum_listed_fields,
                                   .sum_real_fields = sum_real_fields,
                                   .draw_word = draw_word,
                                   .draw_gaussian_word = draw_gaussian_word,
                                   .draw_word_in_turn = draw_word_in_turn,
                                   .sweep_graph = sweep_graph,
                                   .round_weights = round_weights,
                                   .draw_rounded = draw_rounded,
                                   .draw_rounded_in_turn = draw_rounded_in_turn,
                                   .add_active_fields = add_active_fields,
                                   .add_active_weights = add_active_weights,
                                   .add_softplus = add_softplus,
                                   .logistic = logistic,
                                   .count_differences = count_differences,
                                   .draw_level = draw_level,
                                   .narrow = narrow,
                                   .widen = widen,
                                   .pack_signs = pack_signs,
                                   .unpack_spins = unpack_spins,
                                   .transpose_square = transpose_square};
    return &table;
}

} // namespace
} // namespace ebmlab::toolkit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ebmlab::toolkit {

HWY_EXPORT(kernel_table);

const Kernels& kernels() {
    return *HWY_DYNAMIC_DISPATCH(kernel_table)();
}

} // namespace ebmlab::toolkit
#endif
