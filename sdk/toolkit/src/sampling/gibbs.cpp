#include "sampling/engine.hpp"

#include <ebmlab/toolkit/chains.hpp>

#include <queue>

namespace ebmlab::toolkit {
namespace {

class GibbsEngine final : public ChainEngine {
public:
    GibbsEngine(EnergyRef energy, std::size_t chains, const Random& stream)
        : ChainEngine(energy, chains, 1, stream),
          visible_step_(tiles.is_binary() ? visible_step(energy) : 0.0) {}

    void set_energy(EnergyRef energy, const Context* context) override {
        sweeper_ = make_sweeper(energy, arma::vec(tiles.width()), context);
    }

    void set_extra_field(const arma::vec& field) {
        if (field.is_empty()) {
            offsets_.clear();
            return;
        }
        require_width(field.n_elem, "a field");
        if (!tiles.is_binary()) {
            throw std::invalid_argument("only binary chains take an extra field");
        }
        offsets_ = to_lines(visible_step_ * field);
    }

    void advance(std::size_t sweeps, bool measure, Context& context) override;

private:
    double visible_step_;
    std::unique_ptr<const Sweeper> sweeper_;
    std::vector<Line> offsets_;
};

void GibbsEngine::advance(std::size_t sweeps, bool measure, Context& context) {
    // Tiles are few, so a thread with whole ones would often finish last and alone. Instead each
    // takes half of the sweeps of the tile that is furthest behind. Cutting a tile's sweeps into
    // turns changes none of its bits.
    constexpr std::size_t longest_turn = 64;
    std::priority_queue<std::pair<std::size_t, std::size_t>> waiting;
    for (std::size_t t = 0; sweeps > 0 && t < tiles.size(); ++t) {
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
            sweeper_->sweep(tiles[t], offsets_.empty() ? nullptr : offsets_.data(), turn,
                            measure && turn == left);
            lock.lock();
            if (turn < left) {
                waiting.emplace(left - turn, t);
            }
        }
    });
}

} // namespace

GibbsChains::GibbsChains(EnergyRef energy, std::size_t count, Random random)
    : MarkovChains(std::make_unique<GibbsEngine>(energy, count, random)) {
    set_energy(energy);
}

void GibbsChains::set_extra_field(const arma::vec& field) {
    static_cast<GibbsEngine&>(*engine_).set_extra_field(field);
}

} // namespace ebmlab::toolkit
