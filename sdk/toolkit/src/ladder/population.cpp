#include "ladder/population.hpp"

#include <numeric>

namespace ebmlab::toolkit {
namespace {

double sum_of_squares(const std::vector<double>& values) {
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

} // namespace

Law::Law(EnergyRef energy, const Context& context, Purpose purpose)
    : sweeper_(make_sweeper(energy, arma::vec(energy.width()), &context, purpose)) {}

void Law::sweep(Tile& tile, std::size_t sweeps) const {
    sweeper_->sweep(tile, nullptr, sweeps, false);
}

void Law::weigh_and_sweep(Tile& tile, double* log_weights) const {
    sweeper_->weigh_and_sweep(tile, nullptr, log_weights);
}

double spread_between(std::span<const double> one, std::span<const double> other) {
    const double origin = one[0] - other[0];
    double sum = 0.0;
    double squares = 0.0;
    for (std::size_t k = 0; k < one.size(); ++k) {
        const double gap = one[k] - other[k] - origin;
        sum += gap;
        squares += gap * gap;
    }
    const auto count = static_cast<double>(one.size());
    return std::sqrt(std::max(squares - (sum * sum / count), 0.0) / count);
}

Population::Population(std::size_t count, EnergyRef shape, const Random& random)
    : tiles_(count, shape, random), random_(random.fork("resampling")),
      log_weights_(pieces(count, word_size) * word_size),
      importances_(log_weights_.size(), 1.0 / static_cast<double>(log_weights_.size())),
      founders_(log_weights_.size()) {
    std::iota(founders_.begin(), founders_.end(), 0);
}

arma::mat Population::rows(const Context& context) const {
    return tiles_.rows(count(), &context);
}

void Population::relax(const Law& law, std::size_t sweeps, Context& context) {
    for_each_index(tiles_.size(), &context, [&](std::size_t t) {
        context.check_cancelled();
        law.sweep(tiles_[t], sweeps);
        law.weigh(tiles_[t], &log_weights_[t * tile_size]);
    });
}

double Population::step(const Law& law, Context& context) {
    const std::vector<double> before = log_weights_;
    std::vector<double> after(count());
    for_each_index(tiles_.size(), &context, [&](std::size_t t) {
        law.weigh_and_sweep(tiles_[t], &after[t * tile_size]);
        law.weigh(tiles_[t], &log_weights_[t * tile_size]);
    });
    context.check_cancelled();
    std::vector<double> gains(count());
    std::ranges::transform(after, before, gains.begin(), std::minus());
    reweigh(gains);
    return spread_between(after, before);
}

void Population::step_by(std::span<const double> gains, const Law& law, Context& context) {
    for_each_index(tiles_.size(), &context, [&](std::size_t t) { law.sweep(tiles_[t], 1); });
    context.check_cancelled();
    reweigh(gains);
}

void Population::add_log_weights(const Law& law, double share, std::span<double> sums,
                                 Context& context) {
    for_each_index(tiles_.size(), &context, [&](std::size_t t) {
        std::array<double, tile_size> log_weights;
        law.weigh(tiles_[t], log_weights.data());
        for (std::size_t c = 0; c < tiles_[t].chains(); ++c) {
            sums[(t * tile_size) + c] += share * log_weights[c];
        }
    });
}

void Population::reweigh(std::span<const double> gains) {
    const double largest = std::ranges::max(gains);
    double total = 0.0;
    for (std::size_t k = 0; k < count(); ++k) {
        importances_[k] *= std::exp(gains[k] - largest);
        // A weight that underflowed may be that of the chain with the largest gain.
        importances_[k] = std::max(importances_[k], std::numeric_limits<double>::min());
        total += importances_[k];
    }
    for (double& importance : importances_) {
        importance /= total;
    }
    log_z_change_ += largest + std::log(total);
    if (static_cast<double>(count()) * sum_of_squares(importances_) > 2.0) {
        resample();
    }
}

void Population::resample() {
    // Systematic resampling, into shuffled places so that neighbours are no relatives.
    const std::size_t words = tiles_.words();
    std::vector<std::uint32_t> bits(count() * words);
    for (std::size_t k = 0; k < count(); ++k) {
        for (std::size_t w = 0; w < words; ++w) {
            bits[(k * words) + w] = tiles_.word(k, w);
        }
    }
    const std::vector<double> log_weights = log_weights_;
    const std::vector<std::size_t> founders = founders_;
    const arma::uvec places = random_.permutation(count());
    const double share = 1.0 / static_cast<double>(count());
    double level = (share * random_.uniform()) - importances_[0];
    std::size_t parent = 0;
    for (const std::size_t place : places) {
        while (level > 0.0 && parent + 1 < count()) {
            level -= importances_[++parent];
        }
        level += share;
        for (std::size_t w = 0; w < words; ++w) {
            tiles_.word(place, w) = bits[(parent * words) + w];
        }
        log_weights_[place] = log_weights[parent];
        founders_[place] = founders[parent];
    }
    std::ranges::fill(importances_, share);
}

double Population::families() const {
    std::vector<double> shares(count());
    for (std::size_t k = 0; k < count(); ++k) {
        shares[founders_[k]] += importances_[k];
    }
    return 1.0 / sum_of_squares(shares);
}

Estimate Population::log_z_change() const {
    // Families are nearly independent, so the spread of their weights gives the relative variance
    // of Z (Chan and Lai 2013), however slowly the chains mix.
    const auto chains = static_cast<double>(count());
    const double variance = ((chains / families()) - 1.0) / (chains - 1.0);
    constexpr double rounding = 1e-6;
    return {.value = log_z_change_, .error = std::sqrt(std::max(variance, 0.0)) + rounding};
}

void Population::save(Archive& archive) const {
    tiles_.save(archive);
    archive.put("random", random_.save());
    archive.put_vector("log_weights", log_weights_);
}

void Population::restore(const Archive& archive) {
    tiles_.restore(archive);
    random_ = Random::restore(archive.words("random"));
    const arma::vec& saved = archive.vector("log_weights", count());
    log_weights_.assign(saved.begin(), saved.end());
}

} // namespace ebmlab::toolkit
