#include <ebmlab/error.hpp>
#include <ebmlab/random.hpp>

#include <Random123/philox.h>
#include <numbers>

namespace ebmlab {
namespace {

/// The second counter word keeps draws and the two kinds of fork apart.
enum class Purpose : std::uint8_t { draw, fork_by_index, fork_by_role };

std::array<std::uint64_t, 4> philox(std::uint64_t seed, std::uint64_t stream, std::uint64_t counter,
                                    Purpose purpose) {
    const auto block = r123::Philox4x64()({{counter, static_cast<std::uint64_t>(purpose), 0, 0}},
                                          {{seed, stream}});
    return {block[0], block[1], block[2], block[3]};
}

std::pair<double, double> box_muller(Random& random) {
    const double radius = std::sqrt(-2.0 * std::log(random.uniform()));
    const double angle = 2.0 * std::numbers::pi * random.uniform();
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

} // namespace

Random Random::fork(std::uint64_t index) const {
    return {seed_, philox(seed_, stream_, index, Purpose::fork_by_index)[0]};
}

Random Random::fork(std::string_view role) const {
    std::uint64_t stream = philox(seed_, stream_, role.size(), Purpose::fork_by_role)[0];
    for (const char letter : role) {
        stream =
            philox(seed_, stream, static_cast<unsigned char>(letter), Purpose::fork_by_role)[0];
    }
    return {seed_, stream};
}

void Random::fill_block() {
    block_ = philox(seed_, stream_, drawn_ / block_.size(), Purpose::draw);
}

std::uint64_t Random::bits() {
    if (drawn_ % block_.size() == 0) {
        fill_block();
    }
    return block_[drawn_++ % block_.size()];
}

double Random::uniform() {
    return (static_cast<double>(bits() >> 12U) + 0.5) * 0x1p-52;
}

double Random::normal() {
    return box_muller(*this).first;
}

std::uint64_t Random::below(std::uint64_t bound) {
    // Rejecting the lowest 2^64 mod bound values leaves every remainder equally likely.
    const std::uint64_t rejected = -bound % bound;
    std::uint64_t value = bits();
    while (value < rejected) {
        value = bits();
    }
    return value % bound;
}

arma::mat Random::uniforms(std::size_t rows, std::size_t columns) {
    arma::mat values(rows, columns, arma::fill::none);
    values.imbue([this] { return uniform(); });
    return values;
}

arma::mat Random::normals(std::size_t rows, std::size_t columns) {
    arma::mat values(rows, columns, arma::fill::none);
    for (std::size_t i = 0; i < values.n_elem; i += 2) {
        const auto [first, second] = box_muller(*this);
        values[i] = first;
        if (i + 1 < values.n_elem) {
            values[i + 1] = second;
        }
    }
    return values;
}

arma::uvec Random::permutation(std::size_t size) {
    arma::uvec order(size);
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t other = below(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

Random Random::restore(const std::vector<std::uint64_t>& saved) {
    if (saved.size() != 3) {
        throw InputError("a saved random stream is damaged");
    }
    Random random(saved[0], saved[1]);
    random.drawn_ = saved[2];
    random.fill_block();
    return random;
}

} // namespace ebmlab
