#include "common/sampling/chains.hpp"

#include <queue>

namespace ebmlab::sampling {
namespace {

void require_width(std::size_t given, std::size_t width, std::string_view what) {
    if (given != width) {
        throw std::invalid_argument(
            fmt::format("{} for {} units cannot serve chains of {}", what, given, width));
    }
}

} // namespace

BinaryChains::BinaryChains(std::size_t width, std::size_t count, std::size_t replicas,
                           Random random)
    : count_(count), replicas_(replicas), random_(random.fork("starts and swaps")),
      tiles_(count * replicas, width, random) {
    start_random();
}

void BinaryChains::start_from(const arma::mat& rows) {
    require_width(rows.is_empty() ? 0 : rows.n_cols, width(), "rows");
    if (rows.n_rows > count_) {
        tiles_.set_rows(rows.head_rows(count_));
    } else {
        tiles_.set_rows(rows);
    }
    const std::size_t given = std::min<std::size_t>(count_, rows.n_rows);
    for (std::size_t chain = given; chain < count_ * replicas_; ++chain) {
        for (std::size_t w = 0; w < tiles_.words(); ++w) {
            tiles_.word(chain, w) = tiles_.word(chain % count_ % given, w);
        }
    }
}

void BinaryChains::start_among(const arma::mat& rows) {
    if (rows.is_empty() || count_ % rows.n_rows == 0) {
        start_from(rows);
        return;
    }
    const arma::uvec order = random_.permutation(rows.n_rows);
    start_from(rows.rows(order.head(std::min<std::size_t>(count_, rows.n_rows))));
}

void BinaryChains::start_random() {
    for (std::size_t t = 0; t < tiles_.size(); ++t) {
        std::ranges::generate(tiles_[t].bits,
                              [this] { return static_cast<std::uint32_t>(random_.bits()); });
    }
}

arma::vec BinaryChains::sweep_and_measure(std::size_t sweeps, Context& context) {
    advance(std::max<std::size_t>(sweeps, 1), true, context);
    arma::vec energies(count_);
    for (std::size_t chain = 0; chain < count_; ++chain) {
        energies[chain] = tiles_.energy(chain);
    }
    return energies;
}

arma::mat BinaryChains::project(const arma::mat& directions, Context& context) const {
    require_width(directions.n_rows, width(), "directions");
    Panels panels(width(), directions.n_cols);
    for (std::size_t w = 0; w < panels.target_words(); ++w) {
        pack_columns(directions, w * word_size, 2.0, panels.into(w));
    }
    const std::vector<Line> all_off = to_lines(-arma::sum(directions, 0).t());
    arma::mat projections(count_, directions.n_cols, arma::fill::none);
    for_each_index(pieces(count_, tile_size), &context, [&](std::size_t t) {
        const std::size_t chains = std::min(tile_size, count_ - t * tile_size);
        std::array<Line, tile_size> fields;
        for (std::size_t k = 0; k < directions.n_cols; ++k) {
            if (k % word_size == 0) {
                kernels().sum_fields(panels.into(k / word_size), all_off[k / word_size],
                                     tiles_[t].bits.data(), tiles_.words(), chains, fields.data());
            }
            for (std::size_t c = 0; c < chains; ++c) {
                projections.at(t * tile_size + c, k) = fields[c].at[k % word_size];
            }
        }
    });
    return projections;
}

void BinaryChains::save(Archive& archive) const {
    archive.put_version(1);
    archive.put("random", random_.save());
    tiles_.save(archive);
}

void BinaryChains::restore(const Archive& archive) {
    archive.require_version(1);
    random_ = Random::restore(archive.words("random"));
    tiles_.restore(archive);
}

void require_room(std::size_t count, std::size_t replicas, std::size_t width,
                  const Context& context) {
    const std::size_t packed =
        sizeof(Tile) / tile_size + sizeof(std::uint32_t) * pieces(width, word_size);
    context.require_memory(static_cast<double>(count) *
                               static_cast<double>(replicas * packed + sizeof(double) * width),
                           "the sampler's chains");
}

GibbsChains::GibbsChains(EnergyRef energy, std::size_t count, Random random)
    : BinaryChains(energy.width(), count, 1, random), visible_step_(visible_step(energy)) {
    set_energy(energy);
    set_extra_field({});
}

void GibbsChains::set_energy(EnergyRef energy, const Context* context) {
    require_width(energy.width(), width(), "an energy");
    sweeper_ = make_sweeper(energy, arma::vec(width()), context);
}

void GibbsChains::set_extra_field(const arma::vec& field) {
    if (field.is_empty()) {
        offsets_.assign(tiles().words(), Line{});
        return;
    }
    require_width(field.n_elem, width(), "a field");
    offsets_ = to_lines(visible_step_ * field);
}

void GibbsChains::advance(std::size_t sweeps, bool measure, Context& context) {
    // Tiles are few, so a thread with whole ones would often finish last and alone. Instead each
    // takes half of the sweeps of the tile that is furthest behind. Cutting a tile's sweeps into
    // turns changes none of its bits.
    constexpr std::size_t longest_turn = 64;
    std::priority_queue<std::pair<std::size_t, std::size_t>> waiting;
    for (std::size_t t = 0; sweeps > 0 && t < tiles().size(); ++t) {
        waiting.emplace(sweeps, t);
    }
    std::mutex mutex;
    std::size_t threads = 0;
    for_each_index(waiting.size(), &context, [&](std::size_t /*index*/) {
        std::unique_lock lock(mutex);
        ++threads;
        while (!waiting.empty()) {
            const auto [left, t] = waiting.top();
            waiting.pop();
            const std::size_t turn = std::min(threads == 1 ? left : pieces(left, 2), longest_turn);
            lock.unlock();
            context.check_cancelled();
            sweeper_->sweep(tiles()[t], offsets_.data(), turn, measure && turn == left);
            lock.lock();
            if (turn < left) {
                waiting.emplace(left - turn, t);
            }
        }
    });
}

} // namespace ebmlab::sampling
