#include "engine/partition.hpp"

namespace ebmlab::host {

Partition::Partition(const Runtime& runtime, StreamKey key, const Rows& rows, Truth truth)
    : runtime_(runtime), key_(std::move(key)), make_rows_([rows] { return rows; }),
      truth_(std::move(truth)) {}

Partition::Partition(const Partition& whole, std::string name, std::function<Rows()> make_rows)
    : runtime_(whole.runtime_),
      key_{.seed = whole.key_.seed, .repeat = whole.key_.repeat, .fold = std::move(name)},
      make_rows_(std::move(make_rows)), truth_(whole.truth_), whole_(&whole) {}

const Prepared& Partition::prepared(const std::vector<Configured>& transforms,
                                    Domain domain) const {
    std::string name = std::to_string(static_cast<int>(domain));
    for (const Configured& transform : transforms) {
        name += transform.key();
    }
    return memo_.get<Prepared>(name, [&] {
        HostContext context(runtime_, key_);
        const Preparation* whole =
            whole_ != nullptr ? whole_->prepared(transforms, domain).preparation.get() : nullptr;
        const auto [train, test] = rows();
        auto [preparation, plain, conditioned] =
            Preparation::learn(train, transforms, domain, whole, runtime_.registry(), context);
        const bool has_means = train->has_rows() && train->sampling().observed.empty() &&
                               train->view(train->features()).has_nan();
        Prepared prepared;
        prepared.given = has_means ? preparation.apply(train) : plain;
        prepared.preparation = std::make_shared<const Preparation>(std::move(preparation));
        prepared.train = conditioned;
        prepared.plain = plain;
        prepared.truth = std::make_shared<const Truth>(prepared.preparation->apply(truth_));
        prepared.test = test ? prepared.preparation->apply(test) : prepared.truth->population;
        prepared.notices = context.notices();
        return prepared;
    });
}

const std::deque<Partition>& Partition::folds(std::size_t count) const {
    return memo_.get<std::deque<Partition>>(std::to_string(count), [&] {
        const SharedSamples train = rows().train;
        std::deque<Partition> folds;
        for (const Split& split : HostContext(runtime_, key_).folds(*train, count)) {
            folds.emplace_back(*this, fmt::format("{}/{}", folds.size() + 1, count),
                               [train, split] {
                                   return Rows{.train = train->subset(split.train),
                                               .test = train->subset(split.test)};
                               });
        }
        return folds;
    });
}

} // namespace ebmlab::host
