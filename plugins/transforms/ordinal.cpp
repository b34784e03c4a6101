#include "common/input/quoting.hpp"
#include "common/screening/scales.hpp"

#include <ebmlab/transform.hpp>

#include <fmt/format.h>

namespace ebmlab {
namespace {

using screening::Scale;

/// Changes no value of the data.
class OrdinalAnswers final : public Mapping {
public:
    explicit OrdinalAnswers(std::vector<Scale> scales) : scales_(std::move(scales)) {}

    [[nodiscard]] arma::mat apply(const Samples& samples) const override { return samples.rows(); }
    [[nodiscard]] arma::mat invert(const arma::mat& rows) const override { return rows; }
    [[nodiscard]] std::optional<Affine> affine() const override {
        return Affine{.shift = arma::zeros(scales_.size()), .scale = arma::ones(scales_.size())};
    }
    [[nodiscard]] bool is_learnt_once() const override { return true; }

    /// The model's quantiles are those of its samples, whatever its law is.
    [[nodiscard]] std::size_t rows_to_settle() const override {
        constexpr std::size_t most_cells = 10'000'000;
        return std::ranges::all_of(scales_, [](const Scale& scale) { return scale.values.empty(); })
                   ? 0
                   : std::clamp<std::size_t>(most_cells / scales_.size(), 1000, 10'000);
    }

    void settle(arma::mat& samples) const override {
        for (std::size_t column = 0; column < samples.n_cols; ++column) {
            const auto& [values, shares_up_to] = scales_.at(column);
            if (values.empty()) {
                continue;
            }
            const std::span cells(samples.colptr(column), samples.n_rows);
            std::vector<double> sorted(cells.begin(), cells.end());
            std::ranges::sort(sorted);
            std::vector<double> cuts;
            for (const double share : std::span(shares_up_to).first(values.size() - 1)) {
                const auto below = static_cast<std::size_t>(
                    std::round(share * static_cast<double>(sorted.size())));
                cuts.push_back(below < sorted.size() ? sorted[below] : arma::datum::inf);
            }
            for (double& cell : cells) {
                cell = values[std::ranges::upper_bound(cuts, cell) - cuts.begin()];
            }
        }
    }

    void save(Archive& archive) const override {
        archive.put_version(1);
        for (std::size_t column = 0; column < scales_.size(); ++column) {
            if (!scales_[column].values.empty()) {
                archive.put_vector(fmt::format("values/{}", column), scales_[column].values);
                archive.put_vector(fmt::format("shares_up_to/{}", column),
                                   scales_[column].shares_up_to);
            }
        }
    }

private:
    std::vector<Scale> scales_;
};

class Ordinal final : public Transform {
public:
    static void describe(Spec<Ordinal>& spec) {
        spec.summary("Makes samples valid answers, in the data's proportions, in each column of up "
                     "to 12 values. The fit stays as it is.");
        spec.accepts(RowFeatures::weights | RowFeatures::gaps).provides<LinearMapping>();
    }

    [[nodiscard]] std::unique_ptr<Mapping> learn(const Samples& samples,
                                                 Context& context) const override {
        std::vector<Scale> scales(samples.width());
        std::vector<std::string> names;
        for (std::size_t column = 0; samples.has_rows() && column < scales.size(); ++column) {
            scales[column] = screening::scale_of(samples, column);
            if (!scales[column].values.empty()) {
                names.push_back(samples.variables().names[column]);
            }
        }
        if (!names.empty()) {
            context.notice(
                fmt::format("Columns of a few values will have only those in the model's "
                            "samples, in the data's proportions: {}.",
                            input::some_of(names)));
        }
        return std::make_unique<OrdinalAnswers>(std::move(scales));
    }

    [[nodiscard]] std::unique_ptr<Mapping> load(const Archive& archive,
                                                std::size_t width) const override {
        archive.require_version(1);
        std::vector<Scale> scales(width);
        for (std::size_t column = 0; column < width; ++column) {
            if (const std::string name = fmt::format("values/{}", column); archive.has(name)) {
                const arma::vec& values = archive.vector(name);
                const arma::vec& shares =
                    archive.vector(fmt::format("shares_up_to/{}", column), values.n_elem);
                if (shares.empty() || !std::ranges::is_sorted(shares) || shares.front() < 0.0) {
                    throw InputError("the saved shares of `ordinal` do not rise");
                }
                scales[column] = {.values = {values.begin(), values.end()},
                                  .shares_up_to = {shares.begin(), shares.end()}};
            }
        }
        return std::make_unique<OrdinalAnswers>(std::move(scales));
    }
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Ordinal, "ordinal");
