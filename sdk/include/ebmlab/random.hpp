#pragma once

#include <armadillo>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace ebmlab {

/// A counter-based stream (Philox 4x64) that gives the same numbers with every standard library.
/// Not thread-safe: give each task its own fork().
class Random {
public:
    Random(std::uint64_t seed, std::uint64_t stream) : seed_(seed), stream_(stream) {}

    /// An independent stream, whatever this one has drawn so far.
    [[nodiscard]] Random fork(std::uint64_t index) const;
    [[nodiscard]] Random fork(std::string_view role) const;

    std::uint64_t bits();
    /// In the open interval (0, 1).
    double uniform();
    double normal();
    /// In [0, bound).
    std::uint64_t below(std::uint64_t bound);
    arma::mat uniforms(std::size_t rows, std::size_t columns);
    arma::mat normals(std::size_t rows, std::size_t columns);
    arma::uvec permutation(std::size_t size);

    /// The position in the stream, for an Archive.
    [[nodiscard]] std::vector<std::uint64_t> save() const { return {seed_, stream_, drawn_}; }
    static Random restore(const std::vector<std::uint64_t>& saved);

private:
    void fill_block();

    std::uint64_t seed_;
    std::uint64_t stream_;
    std::uint64_t drawn_ = 0;
    std::array<std::uint64_t, 4> block_{};
};

} // namespace ebmlab
