#pragma once

#include <ebmlab/context.hpp>
#include <ebmlab/spec.hpp>

namespace ebmlab {

/// A learnt transform. It acts on each column by itself.
class Mapping {
public:
    /// Input = shift + scale * output, with positive scales.
    struct Affine {
        arma::vec shift;
        arma::vec scale;
    };

    Mapping() = default;
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    virtual ~Mapping() = default;

    /// Throws InputError for a value that it cannot map.
    [[nodiscard]] virtual arma::mat apply(const Samples& samples) const = 0;
    /// Takes a model's samples back towards the file's columns and units.
    [[nodiscard]] virtual arma::mat invert(const arma::mat& rows) const = 0;
    /// For each column, the mean over the input rows of log |d(output)/d(input)|; empty for zeros.
    /// Not called if affine().
    [[nodiscard]] virtual arma::vec log_jacobian(const arma::mat& /*rows*/) const { return {}; }
    /// The domain and coding of the output. The host removes the names of dropped columns.
    [[nodiscard]] virtual Variables describe(Variables input) const { return input; }

    /// Set for an affine map, through which moments, couplings and truths can be carried. The host
    /// then maps rows by it, or by kept_columns(), without a copy and without calling apply().
    [[nodiscard]] virtual std::optional<Affine> affine() const { return std::nullopt; }
    /// Set for a mapping that only drops columns: those that stay. It is learnt once, on all
    /// training rows, so that every fold has the same variables.
    [[nodiscard]] virtual std::optional<arma::uvec> kept_columns() const { return std::nullopt; }

    /// True for a mapping that is learnt once, on all training rows, and serves every fold.
    [[nodiscard]] virtual bool is_learnt_once() const { return kept_columns().has_value(); }
    /// The mapped training rows as estimators should get them: with weights, or with their gaps
    /// filled. Null leaves them as they are. Rows to test on never pass through here.
    [[nodiscard]] virtual SharedSamples condition(const Samples& /*train*/,
                                                  Context& /*context*/) const {
        return nullptr;
    }

    /// How many of a model's samples settle() must see at once; zero if it does nothing.
    [[nodiscard]] virtual std::size_t rows_to_settle() const { return 0; }
    /// Called on samples after invert(), to give them values that the input could have.
    virtual void settle(arma::mat& /*samples*/) const {}
    virtual void save(Archive& archive) const = 0;
};

/// Provided by a transform whose every Mapping is affine() or has kept_columns(). The host then
/// counts no copies of the rows for it.
struct LinearMapping {
    static constexpr Capability capability{"ebmlab.linear_mapping/1",
                                           "a transform that only rescales or drops columns"};
};

/// Learnt on training rows, applied to any rows, and saved with the model.
class Transform : public Plugin {
public:
    static constexpr Kind kind = Kind::transform;

    [[nodiscard]] virtual std::unique_ptr<Mapping> learn(const Samples& samples,
                                                         Context& context) const = 0;
    /// `width` is the number of input columns, to check the archive against.
    [[nodiscard]] virtual std::unique_ptr<Mapping> load(const Archive& archive,
                                                        std::size_t width) const = 0;
};

} // namespace ebmlab
