#include <ebmlab/toolkit/pairwise_state.hpp>

#include "pairwise/enumeration.hpp"

#include <ebmlab/toolkit/annealing.hpp>
#include <ebmlab/toolkit/gaps.hpp>

namespace ebmlab::toolkit {
namespace {

PairStatistics implied_statistics(const Moments& moments) {
    return {.pairs = arma::symmatu(moments.covariance() + (moments.mean() * moments.mean().t())),
            .means = moments.mean()};
}

} // namespace

const PairStatistics& pair_statistics(const Samples& samples, Context& context) {
    return samples.memo().get<PairStatistics>("", [&] {
        if (samples.features() == RowFeatures::weights) {
            return implied_statistics(*Moments::of_rows(share(samples.rows(RowFeatures::weights)),
                                                        true, samples.sampling().weights, {}));
        }
        return samples.has_rows() ? pair_statistics(samples.rows(), context)
                                  : implied_statistics(*samples.moments());
    });
}

Estimate PairwiseState::log_z(Context& context) const {
    if (data_means_.n_elem <= enumeration_limit) {
        return {.value = memo().get<double>(
                    "log_z", [&] { return Enumeration(pairwise_energy()).log_z(); })};
    }
    const Annealed& result =
        find<Laddered>() != nullptr ? annealed(*this, context) : memo().get<Annealed>("log_z", [&] {
            return anneal_log_z(pairwise_energy(),
                                {.chains = effort_.annealing_chains,
                                 .steps = effort_.annealing_steps,
                                 .base_means = data_means_},
                                context.random("annealing"), context);
        });
    if (!result.warning.empty()) {
        context.warn(result.warning);
    }
    return result.log_z;
}

Estimate PairwiseState::log_likelihood(const Samples& samples, Context& context) const {
    const PairwiseEnergy& energy = pairwise_energy();
    const Estimate normaliser = log_z(context);
    if (includes(samples.features(), RowFeatures::gaps)) {
        return {.value = mean_observed_log_weight(energy, samples, context) - normaliser.value,
                .error = normaliser.error};
    }
    const PairStatistics& data = pair_statistics(samples, context);
    return {.value = (0.5 * arma::dot(energy.couplings, data.pairs)) +
                     arma::dot(energy.fields, data.means) - normaliser.value,
            .error = normaliser.error};
}

Parameters::Layout PairwiseState::layout() const {
    return {.rows = data_means_.n_elem, .columns = data_means_.n_elem, .symmetric = true};
}

arma::vec PairwiseState::statistics(const arma::mat& rows, Context& context) const {
    return arrange(pair_statistics(rows, context));
}

arma::vec PairwiseState::data_statistics(const Objective& objective, Context& /*context*/) const {
    return arrange(implied_statistics(objective.moments()));
}

arma::vec PairwiseState::exact_statistics(Context& /*context*/) const {
    return arrange(exact_pair_statistics(pairwise_energy()));
}

arma::mat PairwiseState::exact_draw(std::size_t count, Random& random, Context& /*context*/) const {
    // A large draw comes back for each block.
    return memo()
        .get<Enumeration>("", [&] { return Enumeration(pairwise_energy()); })
        .draw(count, random);
}

void PairwiseState::draw_gaps(arma::mat& rows, const arma::uchar_mat& observed,
                              Random random) const {
    toolkit::draw_gaps(pairwise_energy(), rows, observed, random);
}

void PairwiseState::save(Archive& archive) const {
    archive.put_version(1);
    archive.put_matrix("couplings", couplings());
    archive.put_vector("fields", fields());
    archive.put_vector("data_means", data_means_);
}

arma::vec load_data_means(const Archive& archive, std::size_t width, unsigned newest_version) {
    archive.require_version(newest_version);
    const arma::vec& means = archive.vector("data_means", width);
    if (arma::any(arma::abs(means) >= 1.0)) {
        throw InputError("the saved entry `data_means` is not between -1 and 1");
    }
    return means;
}

} // namespace ebmlab::toolkit
