#include "common/rbm/enumeration.hpp"

#include "common/rbm/layers.hpp"

namespace ebmlab::rbm {
namespace {

constexpr std::size_t largest_layer = 20;
constexpr std::size_t chunk = 1024;

bool lists_hidden(const BipartiteEnergy& energy) {
    return energy.hidden_units == HiddenUnits::binary &&
           energy.weights.n_cols < energy.weights.n_rows;
}

std::size_t listed_units(const BipartiteEnergy& energy) {
    return lists_hidden(energy) ? energy.weights.n_cols : energy.weights.n_rows;
}

Layer listed_layer(const BipartiteEnergy& energy) {
    return lists_hidden(energy) ? Layer::hidden(energy) : Layer::visible(energy);
}

Layer other_layer(const BipartiteEnergy& energy) {
    return lists_hidden(energy) ? Layer::visible(energy) : Layer::hidden(energy);
}

arma::uvec chunk_from(std::size_t first, std::size_t total) {
    return arma::regspace<arma::uvec>(first, std::min(first + chunk, total) - 1);
}

} // namespace

bool Enumeration::is_quick(const BipartiteEnergy& energy) {
    constexpr std::size_t terms_per_second = 1U << 25U;
    const std::size_t listed = listed_units(energy);
    const std::size_t others = energy.weights.n_rows + energy.weights.n_cols - listed;
    return listed <= largest_layer && (others << listed) <= terms_per_second;
}

Enumeration::Enumeration(const BipartiteEnergy& energy, Context& context)
    : energy_(&energy), lists_hidden_(lists_hidden(energy)) {
    const std::size_t listed = listed_units(energy);
    if (listed > largest_layer) {
        throw InputError(fmt::format(
            "exact enumeration of a machine with {} visible and {} hidden units needs 2^{} states, "
            "and the limit is 2^{}; use the sampler `gibbs` or `parallel_tempering`",
            energy.weights.n_rows, energy.weights.n_cols, listed, largest_layer));
    }
    const arma::vec& bias = lists_hidden_ ? energy.hidden_bias : energy.visible_bias;
    arma::vec log_weights(std::size_t{1} << listed);
    context.parallel_for((log_weights.n_elem + chunk - 1) / chunk, [&](std::size_t k) {
        context.check_cancelled();
        const arma::uvec states = chunk_from(k * chunk, log_weights.n_elem);
        const arma::mat spins = spins_of(states);
        const arma::vec direct = listed_layer(energy).from_spins(spins) * bias;
        log_weights.subvec(states.front(), states.back()) =
            direct + other_layer(energy).log_sums(fields_on_other_layer(spins));
    });
    const double largest = log_weights.max();
    probabilities_ = arma::exp(log_weights - largest);
    const double total = arma::accu(probabilities_);
    probabilities_ /= total;
    log_z_ = largest + std::log(total);
}

arma::mat Enumeration::spins_of(const arma::uvec& states) const {
    arma::mat spins(states.n_elem, listed_units(*energy_));
    for (std::size_t unit = 0; unit < spins.n_cols; ++unit) {
        for (std::size_t row = 0; row < spins.n_rows; ++row) {
            spins(row, unit) = ((states[row] >> unit) & 1U) != 0 ? 1.0 : -1.0;
        }
    }
    return spins;
}

arma::mat Enumeration::fields_on_other_layer(const arma::mat& spins) const {
    return lists_hidden_ ? visible_fields(*energy_, Layer::hidden(*energy_).from_spins(spins))
                         : hidden_fields(*energy_, spins);
}

arma::vec Enumeration::statistics(Context& context) const {
    arma::mat products(arma::size(energy_->weights));
    arma::vec visible_means(products.n_rows);
    arma::vec hidden_means(products.n_cols);
    for (std::size_t first = 0; first < probabilities_.n_elem; first += chunk) {
        context.check_cancelled();
        const arma::uvec states = chunk_from(first, probabilities_.n_elem);
        const arma::vec weights = probabilities_(states);
        const arma::mat spins = spins_of(states);
        arma::mat visible = listed_layer(*energy_).from_spins(spins);
        arma::mat hidden = other_layer(*energy_).means(fields_on_other_layer(spins));
        if (lists_hidden_) {
            visible.swap(hidden);
        }
        visible_means += visible.t() * weights;
        hidden_means += hidden.t() * weights;
        hidden.each_col() %= weights;
        products += visible.t() * hidden;
    }
    return arma::join_cols(arma::vectorise(products), visible_means, hidden_means);
}

arma::mat Enumeration::draw(std::size_t count, Random& random) const {
    const arma::vec cumulative = arma::cumsum(probabilities_);
    arma::uvec states(count);
    states.imbue([&] {
        const double level = random.uniform() * cumulative.back();
        return std::lower_bound(cumulative.begin(), cumulative.end(), level) - cumulative.begin();
    });
    const arma::mat spins = spins_of(states);
    return lists_hidden_ ? Layer::visible(*energy_).draw_spins(fields_on_other_layer(spins), random)
                         : spins;
}

} // namespace ebmlab::rbm
