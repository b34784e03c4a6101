#pragma once

#include <ebmlab/findings.hpp>

namespace ebmlab {

/// Describes a fitted model. Each table becomes a CSV file, as it is, in the estimator's folder.
class Output : public Plugin {
public:
    static constexpr Kind kind = Kind::output;

    [[nodiscard]] virtual Findings write(const RunView& run, Context& context) const = 0;
};

} // namespace ebmlab
