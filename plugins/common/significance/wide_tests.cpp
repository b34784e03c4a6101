// The tests of real rows, for more pairs than can be kept. What the dense tests find by sorting all
// pairs, these find by counting them in a few passes.
#include "common/significance/census.hpp"
#include "common/significance/wide_pairs.hpp"

namespace ebmlab::significance {
namespace {

/// Makes a `Tally` like `blank` for each stripe, gives it the stripe's pairs, and hands it to
/// `collect`: one at a time, in any order.
template <class Tally, class Collect>
void tally_pairs(const WidePairs& pairs, const Tally& blank, Context& context,
                 const Collect& collect) {
    const std::size_t stripes = network::stripe_count(pairs.width());
    std::mutex mutex;
    context.parallel_for(stripes, [&](std::size_t task) {
        context.check_cancelled();
        // The longest first, so that the threads end together.
        const std::size_t stripe = stripes - 1 - task;
        Tally tally = blank;
        pairs.scan(stripe, [&](auto... pair) { tally.add(pair...); });
        const std::scoped_lock lock(mutex);
        collect(stripe, tally);
    });
}

struct SpreadTally {
    Census census;
    double sum = 0.0;

    void add(std::size_t /*i*/, std::size_t /*j*/, const Paired& pair, double /*dependence*/) {
        if (!std::isnan(pair.correlation)) {
            sum += pair.spread;
            census.add(std::abs(pair.spread));
        }
    }
};

double find_least_spread(const WidePairs& pairs, Context& context) {
    // A lower median changes nothing, and no spread exceeds the number of rows.
    double low = 0.5;
    double high = 32768.0;
    double least = 1.0;
    // The median seldom decides. If it does, a second count inside its bin finds it.
    for (int pass = 0; pass < 2; ++pass) {
        Census all(low, high);
        arma::vec sums(network::stripe_count(pairs.width()));
        tally_pairs(pairs, SpreadTally{.census = all}, context,
                    [&](std::size_t stripe, const SpreadTally& tally) {
                        all.add(tally.census);
                        sums[stripe] = tally.sum;
                    });
        if (all.total() == 0) {
            break;
        }
        const double mean = arma::accu(sums) / static_cast<double>(all.total());
        low = all.edge(all.median_bin());
        high = all.edge(all.median_bin() + 1);
        least = least_spread_of(mean, low);
        if (least == least_spread_of(mean, high)) {
            break;
        }
    }
    return least;
}

/// Tests each pair, and passes on the z of those that have one.
template <class Sink> struct Testing {
    const WidePairs* pairs;
    PairScale scale;
    Sink sink;

    void add(std::size_t i, std::size_t j, const Paired& pair, double dependence) {
        const double error =
            scale.error_of(pair, pairs->regression(i), pairs->regression(j), dependence);
        if (!std::isnan(error)) {
            sink.add(i, j, pair.correlation / error, error);
        }
    }
};

struct Survey {
    Census sizes{1.0 / 1024.0, 64.0};
    Census errors{1.0 / 4096.0, 16.0};
    Bulk bulk;

    void add(std::size_t /*i*/, std::size_t /*j*/, double z, double error) {
        sizes.add(std::abs(z));
        errors.add(error);
        bulk.add(z);
    }
};

Survey survey_pairs(const WidePairs& pairs, const PairScale& scale, Context& context) {
    Survey all;
    std::vector<Bulk> bulks(network::stripe_count(pairs.width()));
    tally_pairs(pairs, Testing<Survey>{.pairs = &pairs, .scale = scale, .sink = {}}, context,
                [&](std::size_t stripe, const Testing<Survey>& tally) {
                    all.sizes.add(tally.sink.sizes);
                    all.errors.add(tally.sink.errors);
                    bulks[stripe] = tally.sink.bulk;
                });
    for (const Bulk& bulk : bulks) {
        all.bulk.squares += bulk.squares;
        all.bulk.count += bulk.count;
    }
    return all;
}

/// For each bin, how many pairs are in it or above it.
std::vector<double> ranks_of(const Census& sizes) {
    std::vector<double> ranks(Census::bins + 1);
    for (std::size_t bin = Census::bins; bin-- > 0;) {
        ranks[bin] = ranks[bin + 1] + static_cast<double>(sizes.count(bin));
    }
    return ranks;
}

/// The first bin whose pairs are listed: all that could pass at the rate, and up to `wanted`.
std::size_t first_listed_bin(const Census& sizes, const std::vector<double>& ranks, double rate,
                             std::size_t wanted) {
    std::size_t bin = 0;
    while (bin + 1 < Census::bins && ranks[bin] > static_cast<double>(wanted) &&
           p_value_of(sizes.edge(bin + 1)) * ranks[0] > rate * ranks[bin]) {
        ++bin;
    }
    return bin;
}

/// The q-value at the lower edge of each bin below `end`.
std::vector<double> q_values_below(std::size_t end, const Census& sizes,
                                   const std::vector<double>& ranks) {
    std::vector<double> q_values;
    double least = 1.0;
    for (std::size_t bin = 0; bin < end; ++bin) {
        least = std::min(least, p_value_of(sizes.edge(bin)) * ranks[0] / ranks[bin]);
        q_values.push_back(least);
    }
    return q_values;
}

struct Listing {
    double least_size;
    std::vector<ListedPair> listed = {};

    void add(std::size_t i, std::size_t j, double z, double /*error*/) {
        if (std::abs(z) >= least_size) {
            listed.push_back({.first = static_cast<std::uint32_t>(i),
                              .second = static_cast<std::uint32_t>(j),
                              .z = z});
        }
    }
};

std::vector<ListedPair> list_pairs(const WidePairs& pairs, const PairScale& scale,
                                   double least_size, double count, Context& context) {
    context.require_memory(3.0 * sizeof(ListedPair) * count, "the pairs that may be linked");
    std::vector<ListedPair> listed;
    listed.reserve(static_cast<std::size_t>(count));
    tally_pairs(
        pairs,
        Testing<Listing>{.pairs = &pairs, .scale = scale, .sink = {.least_size = least_size}},
        context, [&](std::size_t /*stripe*/, const Testing<Listing>& tally) {
            listed.insert(listed.end(), tally.sink.listed.begin(), tally.sink.listed.end());
        });
    return listed;
}

/// Sets their q-values, of which none exceeds `most`, and leaves them in the order of their places.
void rank_listed(std::vector<ListedPair>& listed, double tested, double most) {
    std::ranges::sort(listed, {}, [](const ListedPair& pair) { return std::abs(pair.z); });
    auto rank = static_cast<double>(listed.size());
    for (ListedPair& pair : listed) {
        pair.q_value = most = std::min(most, p_value_of(pair.z) * tested / rank--);
    }
    std::ranges::sort(listed, {}, [](const ListedPair& pair) { return pair.place(); });
}

} // namespace

PairTests test_wide_rows(const RealEvidence& evidence, double rate, std::size_t listed,
                         Context& context) {
    PairScale scale{.effective_count = evidence.effective_count,
                    .reweighting = reweighting_of(evidence.sampling, evidence.rows.width())};
    const auto pairs = std::make_shared<const WidePairs>(evidence, context);
    scale.least_spread = find_least_spread(*pairs, context);
    const Survey survey = survey_pairs(*pairs, scale, context);
    const Census& sizes = survey.sizes;
    const std::vector<double> ranks = ranks_of(sizes);
    const std::size_t cut = first_listed_bin(sizes, ranks, rate, listed);
    std::vector<double> rough = q_values_below(cut, sizes, ranks);

    Shortlist shortlist{
        .listed = list_pairs(*pairs, scale, cut == 0 ? 0.0 : sizes.edge(cut), ranks[cut], context),
        .tested = sizes.total(),
        .median_error = survey.errors.edge(survey.errors.median_bin()),
        .test = nullptr};
    rank_listed(shortlist.listed, ranks[0], rough.empty() ? 1.0 : rough.back());
    const bool is_too_dense = survey.bulk.looks_dense(pairs->width());
    shortlist.test = [pairs, scale, sizes, is_too_dense,
                      rough = std::move(rough)](std::size_t first, std::size_t second) {
        PairTest test = pairs->test(first, second, scale);
        if (!std::isnan(test.z) && !rough.empty()) {
            test.q_value = rough[std::min(sizes.bin_of(std::abs(test.z)), rough.size() - 1)];
        }
        if (is_too_dense) {
            test.low = test.high = arma::datum::nan;
        }
        return test;
    };
    return {.domain = Domain::real,
            .width = pairs->width(),
            .pairs = {},
            .is_too_dense = is_too_dense,
            .shortlist = std::move(shortlist)};
}

} // namespace ebmlab::significance
