#pragma once

#include <ebmlab/sampler.hpp>

#include <fmt/format.h>

// Draws whose memory does not grow with their rows. All is inline, as the host does not link the
// toolkit.
namespace ebmlab::toolkit {

/// Gets the rows of a draw in order, some at a time.
using TakeRows = std::function<void(arma::mat)>;

/// The `count` rows that `draw` hands out, as one matrix.
inline arma::mat gather_rows(std::size_t count, const Context& context,
                             const std::function<void(const TakeRows&)>& draw) {
    arma::mat all;
    std::size_t filled = 0;
    draw([&](arma::mat rows) {
        if (rows.n_rows == count) {
            all = std::move(rows);
            return;
        }
        if (filled == 0) {
            context.require_memory(sizeof(double) * static_cast<double>(count) *
                                       static_cast<double>(rows.n_cols),
                                   fmt::format("{} samples", count));
            all.set_size(count, rows.n_cols);
        }
        all.submat(filled, 0, arma::size(rows)) = rows;
        filled += rows.n_rows;
    });
    return all;
}

/// A sampler that has to prepare for a draw, as chains do, and does so once for all its rows.
class StreamingSampler : public Sampler {
public:
    /// draw(), in pieces whose size does not grow with `count` beyond some limit.
    virtual void stream(const State& state, std::size_t count, Random random, Context& context,
                        const TakeRows& take) const = 0;

    [[nodiscard]] arma::mat draw(const State& state, std::size_t count, Random random,
                                 Context& context) const final {
        return gather_rows(count, context, [&](const TakeRows& take) {
            stream(state, count, random, context, take);
        });
    }
};

/// Cuts `count` rows into blocks of about 8 MB, but of at least `fewest` rows. The last block takes
/// the remainder too, so that none is small.
class Blocks {
public:
    Blocks(std::size_t count, std::size_t width, std::size_t fewest = 1)
        : count_(count),
          rows_(std::max({cells / std::max<std::size_t>(width, 1), fewest, std::size_t{1}})) {}

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t size() const { return std::max<std::size_t>(count_ / rows_, 1); }
    [[nodiscard]] std::size_t rows_of(std::size_t block) const {
        return block + 1 < size() ? rows_ : count_ - (block * rows_);
    }
    /// The first block keeps the stream, so that a small draw is a plain one.
    [[nodiscard]] static Random stream_of(std::size_t block, const Random& random) {
        return block == 0 ? random : random.fork("blocks").fork(block);
    }

private:
    static constexpr std::size_t cells = 1 << 20;

    std::size_t count_;
    std::size_t rows_;
};

/// Hands out a draw of any sampler in these blocks. One that does not stream draws each anew.
inline void draw_in_blocks(const Sampler& sampler, const State& state, const Blocks& blocks,
                           const Random& random, Context& context, const TakeRows& take) {
    const auto* streaming = dynamic_cast<const StreamingSampler*>(&sampler);
    if (streaming == nullptr) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            context.check_cancelled();
            take(sampler.draw(state, blocks.rows_of(index), Blocks::stream_of(index, random),
                              context));
        }
        return;
    }
    arma::mat block;
    std::size_t index = 0;
    std::size_t filled = 0;
    streaming->stream(state, blocks.count(), random, context, [&](const arma::mat& piece) {
        for (std::size_t used = 0; used < piece.n_rows;) {
            if (filled == 0) {
                block.set_size(blocks.rows_of(index), piece.n_cols);
            }
            const arma::SizeMat part(std::min(piece.n_rows - used, block.n_rows - filled),
                                     piece.n_cols);
            block.submat(filled, 0, part) = piece.submat(used, 0, part);
            used += part.n_rows;
            filled += part.n_rows;
            if (filled == block.n_rows) {
                context.check_cancelled();
                take(std::exchange(block, {}));
                filled = 0;
                ++index;
            }
        }
    });
}

} // namespace ebmlab::toolkit
