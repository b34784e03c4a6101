#include "common/descent/timed_run.hpp"

namespace ebmlab::descent {
namespace {

class TimedRun final : public Run {
public:
    TimedRun(std::vector<double> times, Trajectory trajectory)
        : times_(std::move(times)), trajectory_(std::move(trajectory)) {}

    Step advance(Context& context) override {
        Step step{.checkpoint = next_state(context),
                  .time = times_[next_],
                  .progress = static_cast<double>(next_ + 1) / static_cast<double>(times_.size())};
        if (next_ + 1 == times_.size()) {
            step.ending = Ending{.reason = fmt::format("reached time {:g}", step.time)};
        } else {
            ++next_;
        }
        return step;
    }

    void save(Archive& archive) const override {
        archive.put_version(1);
        archive.put("next", Archive::Words{next_});
    }

    void restore(const Archive& archive) override {
        archive.require_version(1);
        const Archive::Words& next = archive.words("next");
        if (next.size() != 1 || next[0] >= times_.size()) {
            throw InputError("the saved run does not fit these `times`");
        }
        next_ = next[0];
    }

private:
    [[nodiscard]] SharedState next_state(Context& context) const {
        try {
            return trajectory_(times_[next_], context);
        } catch (const std::domain_error& error) {
            throw std::runtime_error(fmt::format(
                "the flow diverged at step {} (time {:g}): {}; use earlier `times` or a "
                "penalty, or add `prepare: [standardize]`",
                next_ + 1, times_[next_], error.what()));
        }
    }

    std::vector<double> times_;
    Trajectory trajectory_;
    std::size_t next_ = 0;
};

} // namespace

void check_times(const std::vector<double>& times) {
    if (times.empty() || std::ranges::adjacent_find(times, std::greater_equal{}) != times.end()) {
        throw InputError("`times` must be a list that increases, such as {log: [0.1, 1e4, 40]}");
    }
}

std::unique_ptr<Run> timed_run(std::vector<double> times, Trajectory trajectory) {
    return std::make_unique<TimedRun>(std::move(times), std::move(trajectory));
}

} // namespace ebmlab::descent
