#pragma once

#include <ebmlab/toolkit/api.hpp>

#include <cstddef>
#include <cstdint>

// The inner loops, compiled once per instruction set. Units are 0/1 and packed 32 to a word.
// Every array of floats is aligned to 64 bytes.
namespace ebmlab::toolkit {

/// Units in a word, and chains in a block.
constexpr std::size_t word_size = 32;
/// Chains that share each table of partial sums. Their fields and the table fill a 32 KB cache.
constexpr std::size_t tile_size = 128;

/// One float for each unit of a word, or for each chain of a block.
struct alignas(64) Line {
    float at[word_size];
};

/// The same in 16-bit steps.
struct alignas(64) ShortLine {
    std::int16_t at[word_size];
};

/// 32 xoshiro128+ generators, one per lane, which serve one block of chains.
struct alignas(64) Generator {
    std::uint32_t state[4][word_size];
};

/// A unit of chain c turns on with log-odds betas[c] * field + offset of the unit.
struct Bath {
    Generator* generator;
    /// One for each chain of the block.
    const Line* betas;
    /// One line for each word of units.
    const Line* offsets;
};

struct Link {
    std::uint32_t source;
    float weight;
};

/// The links into unit i are links[starts[i]] up to links[starts[i + 1]].
struct Graph {
    std::size_t units;
    const std::size_t* starts;
    const Link* links;
    const Line* bias;
};

/// One variable of a Potts energy. Row s of `table` has what the slot s adds to each of its levels.
struct Site {
    static constexpr std::size_t most_levels = 64;
    /// A row's length is a multiple of this.
    static constexpr std::size_t padding = 16;

    const float* table;
    std::size_t stride;
    std::size_t levels;
};

/// The sources that are on in each chain: for each span of sources in turn, a list for each chain.
struct OnLists {
    /// Sources whose weights stay in the nearest cache together.
    static constexpr std::size_t span = 128;
    /// A list is filled up to a multiple of this with the place `span`, which adds nothing.
    static constexpr std::size_t padding = 2;

    /// Each source's place in its span, times 32.
    const std::uint16_t* places;
    /// Where each list ends.
    const std::uint32_t* ends;
    std::size_t words;
    std::size_t chains;
};

/// How the fields of one word of targets are counted in 16-bit steps.
struct Rounding {
    ShortLine bias;
    /// Weights are in finer steps, since only a word of them has to fit: `shrink` / 2^15 steps.
    std::int16_t shrink;
    /// A step is this many times the unit of the rounded logistic function.
    std::int16_t stretch;
    /// The most that the fields' errors can change a chance of one half, out of 2^16.
    std::int16_t doubt;
};

/// A word of targets, for draws that rounded fields settle and that true fields settle when those
/// cannot. The draws are those of the true fields.
struct RoundedWord {
    const Rounding* rounding;
    /// A line for each source, and one more word of lines.
    const ShortLine* weights;
    std::size_t source_words;
    const Line* true_bias;
    /// Each target in turn has a line for each word of sources.
    const Line* true_weights;
};

/// The rounded couplings inside a word of spins.
struct alignas(64) InnerSums {
    /// Eight sums fill the 16 bytes that one instruction can look up in.
    static constexpr std::size_t group_size = 3;
    static constexpr std::size_t groups = (word_size + group_size - 1) / group_size;

    /// What each pattern of each group of earlier spins gives to each spin.
    std::int16_t at[word_size][groups][1U << group_size];
};

/// Word w of chain c is bits[w * tile_size + c]. `weights` has a line for each source unit, and
/// `fields` a line for each chain; both run over one word of target units.
struct Kernels {
    /// fields = bias + the weights of the sources that are on. `words` is at least one.
    void (*sum_fields)(const Line* weights, const Line& bias, const std::uint32_t* bits,
                       std::size_t words, std::size_t chains, Line* fields);
    /// The same for any number of chains, and faster if few sources are on.
    void (*sum_listed_fields)(const Line* weights, const Line& bias, const OnLists& lists,
                              Line* fields);
    /// sum_fields() for real sources, laid out like bits, and an even number of chains.
    void (*sum_real_fields)(const Line* weights, const Line& bias, const Line* values,
                            std::size_t sources, std::size_t chains, Line* fields);

    /// Draws a word of independent units for a block of chains.
    void (*draw_word)(const Line* fields, const Bath& bath, std::uint32_t* bits);
    /// Turns a block's fields into normal draws with mean variance * beta * field.
    void (*draw_gaussian_word)(Line* fields, const Bath& bath, float variance);
    /// Draws the first `units` of a word in turn, for a block of chains. Unit i also feels
    /// lower[i].at[j] from each new j < i. The fields are used up.
    void (*draw_word_in_turn)(Line* fields, const Line* lower, std::size_t units, const Bath& bath,
                              std::uint32_t* bits);
    /// Sweeps a block of chains. `states` is room for a line per unit. Unless `energies` is null,
    /// it gets each chain's final x'Ax/2 + bias'x.
    void (*sweep_graph)(const Graph& graph, const Bath& bath, std::size_t sweeps, Line* states,
                        std::uint32_t* bits, double* energies);

    /// Rounds the weights into a word of targets. False if so many draws would be in doubt that
    /// rounding gains nothing. Line j of `inner`, unless that is null, has what spin j of the word
    /// gives to each later one, and is rounded into one more word of lines after the others.
    bool (*round_weights)(const Line* weights, std::size_t words, const Line* inner,
                          const Line& bias, ShortLine* rounded, Rounding& rounding);
    /// sum_fields() and draw_word() for `blocks` blocks of chains, at beta = 1 without offsets.
    void (*draw_rounded)(const RoundedWord& word, const std::uint32_t* sources, std::size_t blocks,
                         Generator* generators, std::uint32_t* bits);
    /// The same with draw_word_in_turn(), for the first `units` of word `own` of `bits`.
    void (*draw_rounded_in_turn)(const RoundedWord& word, const InnerSums& inner, std::size_t own,
                                 std::size_t units, std::size_t blocks, Generator* generators,
                                 std::uint32_t* bits);

    /// Adds to each chain's sum the fields of its units that are on.
    void (*add_active_fields)(const Line* fields, const std::uint32_t* bits, std::size_t chains,
                              double* sums);
    /// Adds to each chain's sum the weights of its units that are on. There is a line per word.
    void (*add_active_weights)(const Line* weights, const std::uint32_t* bits, std::size_t words,
                               std::size_t chains, double* sums);
    /// Adds to each chain's sum log((1 + exp(x)) / 2) of each of its fields x.
    void (*add_softplus)(const Line* fields, std::size_t chains, double* sums);
    /// Replaces each x by 1 / (1 + exp(-x)).
    void (*logistic)(Line* lines, std::size_t count);
    /// For each of `count` bit strings of `length` words, how many bits differ from `one`.
    void (*count_differences)(const std::uint64_t* one, const std::uint64_t* others,
                              std::size_t length, std::size_t count, double* differences);
    /// Draws a level of the site for a block of chains, of which each has `width` slots in turn.
    void (*draw_level)(const Site& site, const std::uint32_t* slots, std::size_t width,
                       Generator& generator, std::int32_t* levels);

    /// lines[j * spacing] gets `scale` times the 32 values from values[j * stride] on.
    void (*narrow)(const double* values, std::size_t stride, std::size_t count, double scale,
                   Line* lines, std::size_t spacing);
    /// `count` values get shift + scale times the entries of lines that lie `spacing` apart.
    void (*widen)(const Line* lines, std::size_t spacing, std::size_t count, double scale,
                  double shift, double* values);
    /// bits[w * stride] gets a 1 for each of the w-th 32 values that is positive.
    void (*pack_signs)(const double* values, std::size_t words, std::size_t stride,
                       std::uint32_t* bits);
    /// One unit of each chain's word, as -1 or +1.
    void (*unpack_spins)(const std::uint32_t* bits, std::size_t unit, std::size_t chains,
                         double* spins);
    /// Of 32 lines, in place.
    void (*transpose_square)(Line* lines);
};

/// For the best instruction set that this processor has. Exported for the tests alone.
EBMLAB_TOOLKIT_API const Kernels& kernels();

} // namespace ebmlab::toolkit
