// From a fit or from plain rows to what the tests read.
#include "common/gaussian/robust_rows.hpp"
#include "common/significance/free_sums.hpp"
#include "common/significance/pair_tests.hpp"

#include <ebmlab/capabilities/completion.hpp>
#include <ebmlab/capabilities/couplings.hpp>

namespace ebmlab::significance {
namespace {

void require_room(const Samples& samples, bool in_blocks, Context& context) {
    if (samples.width() < 2) {
        throw Skipped("a single variable has no pairs");
    }
    const auto width = static_cast<double>(samples.width());
    const double rows = samples.has_rows() ? samples.count() : 0.0;
    context.require_memory(sizeof(double) * width *
                               ((4.0 * rows) + (in_blocks ? rows : 12.0 * width)),
                           "the tests of the edges");
}

/// `singular` sends the sums that are fixed to zero.
PairTests test_moments(const arma::mat& covariance, const arma::mat& singular, double count,
                       Context& context) {
    return test_covariance(
        with_free_sums(covariance, fixed_directions(covariance, singular), count, context), count,
        context);
}

RealEvidence evidence_of(const Samples& given) {
    return {.rows = given.view(RowFeatures::weights | RowFeatures::gaps),
            .sampling = given.sampling(),
            .effective_count = given.effective_count()};
}

Evidence copied(const RealEvidence& evidence) {
    return {.rows = evidence.rows.block(0, evidence.rows.height()),
            .sampling = evidence.sampling,
            .effective_count = evidence.effective_count};
}

} // namespace

PairTests test_pairs(const Fit& fit, double rate, Context& context) {
    const Samples& given = fit.given();
    const bool in_blocks = given.is_wide() && fit.model->domain() == Domain::real;
    require_room(given, in_blocks, context);
    if (fit.model->domain() == Domain::binary) {
        return test_spins(copied(evidence_of(given)), context);
    }
    if (!given.has_rows()) {
        return test_moments(given.moments()->covariance(), fit.state->as<Couplings>().couplings(),
                            given.effective_count(), context);
    }
    RealEvidence evidence = evidence_of(given);
    if (const Sampling& trained = fit.train().sampling(); !trained.tails.weights.empty()) {
        evidence.sampling.weights = trained.weights;
        evidence.sampling.tails = trained.tails;
    }
    if (!evidence.sampling.observed.empty()) {
        const auto* model = fit.state->find<Completion>();
        if (model == nullptr) {
            throw Skipped("the rows have gaps, and the model cannot fill them");
        }
        arma::mat rows = evidence.rows.block(0, given.row_count());
        model->draw_gaps(rows, evidence.sampling.observed, context.random("tests"));
        evidence.rows = RowView(share(std::move(rows)));
    }
    if (in_blocks) {
        constexpr std::size_t listed_pairs = 2'000'000;
        return test_wide_rows(evidence, rate, listed_pairs, context);
    }
    return fit.model->domain() == Domain::categorical
               ? test_categories(copied(evidence), given.variables(), context)
               : test_real_rows(evidence, context);
}

PairTests test_pairs(const Samples& samples, const arma::mat& axes, Context& context) {
    require_room(samples, false, context);
    RealEvidence evidence = evidence_of(samples);
    if (const Variables& variables = samples.variables(); variables.domain == Domain::binary) {
        const auto [low, high] = variables.levels;
        Evidence spins = copied(evidence);
        for (double& cell : spins.rows) {
            cell = 2.0 * cell > low + high ? 1.0 : -1.0;
        }
        return test_spins(std::move(spins), context);
    }
    const SharedSamples robust =
        gaussian::robust_rows(samples, {}, gaussian::variance_floors(samples), context).samples;
    if (!axes.empty()) {
        const arma::mat across = axes.t();
        const arma::mat half = axes * (robust ? *robust : samples).moments()->covariance();
        return test_moments(half * across, axes * across, samples.effective_count(), context);
    }
    if (robust) {
        evidence.rows = evidence_of(*robust).rows;
        evidence.sampling.weights = robust->sampling().weights;
        evidence.sampling.tails = robust->sampling().tails;
    }
    return test_real_rows(evidence, context);
}

} // namespace ebmlab::significance
