#include "common/input/quoting.hpp"

#include <ebmlab/transform.hpp>

#include <fmt/format.h>

namespace ebmlab {
namespace {

class Dropping final : public Mapping {
public:
    /// `constants` has one value per input column, and matters only for those that are dropped.
    Dropping(arma::uvec kept, arma::vec constants)
        : kept_(std::move(kept)), constants_(std::move(constants)) {}

    [[nodiscard]] arma::mat apply(const Samples& samples) const override {
        return samples.rows().cols(kept_);
    }
    [[nodiscard]] arma::mat invert(const arma::mat& rows) const override {
        arma::mat original = arma::repmat(constants_.t(), rows.n_rows, 1);
        original.cols(kept_) = rows;
        return original;
    }
    [[nodiscard]] std::optional<arma::uvec> kept_columns() const override { return kept_; }
    void save(Archive& archive) const override {
        archive.put_version(1);
        archive.put("kept", Archive::Words(kept_.begin(), kept_.end()));
        archive.put_vector("constants", constants_);
    }

private:
    arma::uvec kept_;
    arma::vec constants_;
};

/// The value of a column that has only one. Missing cells do not count.
std::optional<double> constant_of(const Samples& samples, std::size_t column) {
    if (!samples.has_rows()) {
        const Moments& moments = *samples.moments();
        return moments.covariance()(column, column) == 0.0 ? std::optional(moments.mean()[column])
                                                           : std::nullopt;
    }
    std::optional<double> constant;
    const arma::uchar_mat& observed = samples.sampling().observed;
    const arma::mat& rows = samples.rows(samples.features());
    for (std::size_t row = 0; row < rows.n_rows; ++row) {
        const double value = rows.at(row, column);
        if (std::isnan(value) || (!observed.empty() && observed.at(row, column) == 0)) {
            continue;
        }
        if (constant && value != *constant) {
            return std::nullopt;
        }
        constant = value;
    }
    return constant.value_or(0.0);
}

class DropConstant final : public Transform {
public:
    static void describe(Spec<DropConstant>& spec) {
        spec.summary("Sets aside the columns that never vary; samples get their values back.");
        spec.accepts(RowFeatures::weights | RowFeatures::gaps).provides<LinearMapping>();
    }

    [[nodiscard]] std::unique_ptr<Mapping> learn(const Samples& samples,
                                                 Context& context) const override {
        std::vector<arma::uword> kept;
        std::vector<std::string> dropped;
        arma::vec constants(samples.width(), arma::fill::zeros);
        for (std::size_t column = 0; column < samples.width(); ++column) {
            if (const std::optional<double> constant = constant_of(samples, column)) {
                constants[column] = *constant;
                dropped.push_back(samples.variables().names[column]);
            } else {
                kept.push_back(column);
            }
        }
        if (kept.empty()) {
            throw InputError("every column is constant, so there is nothing to fit; check the "
                             "file, and data.rows and data.columns");
        }
        if (dropped.size() == 1) {
            context.notice(fmt::format("The column {} is constant and was set aside.",
                                       input::some_of(dropped)));
        } else if (!dropped.empty()) {
            context.notice(fmt::format("{} columns are constant and were set aside: {}.",
                                       dropped.size(), input::some_of(dropped)));
        }
        return std::make_unique<Dropping>(arma::uvec(kept), std::move(constants));
    }

    [[nodiscard]] std::unique_ptr<Mapping> load(const Archive& archive,
                                                std::size_t width) const override {
        archive.require_version(1);
        const Archive::Words& kept = archive.words("kept");
        if (kept.empty() || kept.back() >= width ||
            std::ranges::adjacent_find(kept, std::greater_equal{}) != kept.end()) {
            throw InputError("the saved columns of `drop_constant` do not match the variables");
        }
        return std::make_unique<Dropping>(
            arma::uvec(std::vector<arma::uword>(kept.begin(), kept.end())),
            archive.vector("constants", width));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::DropConstant, "drop_constant");
