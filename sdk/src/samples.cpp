#include <ebmlab/samples.hpp>

#include <fmt/ranges.h>

namespace ebmlab {
namespace {

/// Checks the shapes, scales the weights, and drops weights and marks that say nothing.
Sampling normalised(Sampling sampling, const RowView& rows) {
    if (!sampling.groups.empty() && sampling.groups.n_elem != rows.height()) {
        throw std::invalid_argument("samples need one group per row");
    }
    if (const auto& [of_row, names] = sampling.cohorts;
        !of_row.empty() && (of_row.n_elem != rows.height() || of_row.max() >= names.size())) {
        throw std::invalid_argument("samples need one named cohort per row");
    }
    if (const arma::vec& tails = sampling.tails.weights;
        !tails.empty() && (tails.n_elem != sampling.weights.n_elem || tails.min() <= 0.0)) {
        throw std::invalid_argument(
            "the weights of tails must be positive, and a factor of `weights`");
    }
    if (arma::vec& weights = sampling.weights; !weights.empty()) {
        if (weights.n_elem != rows.height() || !weights.is_finite() || weights.min() < 0.0 ||
            weights.max() == 0.0) {
            throw std::invalid_argument(
                "samples need one finite weight per row, none negative and not all zero");
        }
        weights /= weights.max();
        weights = weights.min() == 1.0 && sampling.tails.weights.empty()
                      ? arma::vec()
                      : arma::vec(weights / arma::mean(weights));
    }
    if (arma::uchar_mat& observed = sampling.observed; !observed.empty()) {
        if (observed.n_rows != rows.height() || observed.n_cols != rows.width() ||
            observed.max() > 1) {
            throw std::invalid_argument("samples need a 0 or a 1 in `observed` for each cell");
        }
        if (observed.min() == 1) {
            observed.reset();
        }
    }
    return sampling;
}

RowFeatures features_of(const Variables& variables, const Sampling& sampling) {
    if (!variables.columns.empty() && variables.columns.size() != variables.names.size()) {
        throw std::invalid_argument("variables need one entry of `columns` per name, or none");
    }
    const auto only_if = [](bool holds, RowFeatures feature) {
        return holds ? feature : RowFeatures::none;
    };
    const bool has_categories = std::ranges::count(variables.columns, ColumnKind::categorical,
                                                   &Variables::Column::kind) > 0;
    return only_if(!sampling.weights.empty(), RowFeatures::weights) |
           only_if(!sampling.observed.empty(), RowFeatures::gaps) |
           only_if(has_categories, RowFeatures::categories);
}

/// The share of the pairs of variables that a row shows, or for one variable whether it shows it.
double shown_share(const arma::uchar_mat& observed, std::size_t row) {
    double cells = 0.0;
    for (std::size_t column = 0; column < observed.n_cols; ++column) {
        cells += observed.at(row, column);
    }
    const auto width = static_cast<double>(observed.n_cols);
    return width == 1.0 ? cells : cells * (cells - 1.0) / (width * (width - 1.0));
}

/// A row's weight, less what only undoes its tail.
double own_weight(const Sampling& sampling, std::size_t row) {
    const double weight = sampling.weights.empty() ? 1.0 : sampling.weights[row];
    return sampling.tails.weights.empty() ? weight : weight / sampling.tails.weights[row];
}

double mean_own_weight(const Sampling& sampling) {
    double sum = 0.0;
    for (std::size_t row = 0; row < sampling.weights.n_elem; ++row) {
        sum += own_weight(sampling, row);
    }
    return sampling.tails.weights.empty() ? 1.0
                                          : sum / static_cast<double>(sampling.weights.n_elem);
}

/// Each row as often as its weight says. What is rounded off is carried to the next row.
arma::uvec repeated_by_weight(const Sampling& sampling, std::size_t rows, std::size_t width) {
    constexpr double most_cells = 2e7;
    const double mean = mean_own_weight(sampling);
    bool is_even = true;
    for (std::size_t row = 0; row < rows; ++row) {
        is_even = is_even && std::abs((own_weight(sampling, row) / mean) - 1.0) < 1e-9;
    }
    const double copies =
        is_even ? 1.0
                : std::clamp(std::floor(most_cells / static_cast<double>(rows * width)), 1.0, 8.0);
    std::vector<arma::uword> indices;
    double due = 0.5;
    for (std::size_t row = 0; row < rows; ++row) {
        due += copies * own_weight(sampling, row) / mean;
        indices.resize(static_cast<std::size_t>(due), row);
    }
    return {indices};
}

/// Kish's count, (sum of w)^2 / sum of w^2, in the rows that show a typical pair of variables.
double independent_count(const Sampling& sampling, std::size_t rows) {
    if (sampling.weights.empty() && sampling.observed.empty()) {
        return static_cast<double>(rows);
    }
    double sum = 0.0;
    double squares = 0.0;
    for (std::size_t row = 0; row < rows; ++row) {
        const double weight = own_weight(sampling, row);
        const double shown = sampling.observed.empty() ? 1.0 : shown_share(sampling.observed, row);
        sum += shown * weight;
        squares += shown * weight * weight;
    }
    return sum > 0.0 ? sum * sum / squares : 0.0;
}

} // namespace

std::string in_words(RowFeatures features) {
    std::vector<std::string_view> words;
    for (const auto& [feature, word] :
         {std::pair(RowFeatures::weights, "row weights"),
          std::pair(RowFeatures::gaps, "missing cells"),
          std::pair(RowFeatures::categories, "categorical columns")}) {
        if (includes(features, feature)) {
            words.emplace_back(word);
        }
    }
    return fmt::format("{}", fmt::join(words, " and "));
}

Unaccepted::Unaccepted(RowFeatures features, const std::string& plugin, const std::string& advice)
    : Skipped(fmt::format("the data have {}, which {} does not accept{}", in_words(features),
                          plugin, advice)),
      features_(features), plugin_(std::make_shared<const std::string>(plugin)) {}

Sampling Sampling::of_rows(const arma::uvec& indices) const {
    const auto chosen = [&]<class Vector>(const Vector& all) {
        return all.empty() ? Vector() : Vector(all.elem(indices));
    };
    return {.center = center,
            .time_ordered = time_ordered,
            .groups = chosen(groups),
            .effective_fraction = effective_fraction,
            .weights = chosen(weights),
            .observed =
                observed.empty() ? arma::uchar_mat() : arma::uchar_mat(observed.rows(indices)),
            .tails = {.nu = tails.nu, .weights = chosen(tails.weights)},
            .cohorts = {.of_row = chosen(cohorts.of_row), .names = cohorts.names}};
}

Samples::Samples(Variables variables, arma::mat rows, Sampling sampling, Units units)
    : Samples(std::move(variables), std::move(rows), nullptr, std::move(sampling),
              std::move(units)) {}

Samples::Samples(Variables variables, arma::mat rows, std::shared_ptr<const Moments> moments,
                 Sampling sampling, Units units)
    : Samples(std::move(variables), RowView(share(std::move(rows))), std::move(moments),
              std::move(sampling), std::move(units)) {}

Samples::Samples(Variables variables, RowView rows, std::shared_ptr<const Moments> moments,
                 Sampling sampling, Units units)
    : variables_(std::move(variables)), sampling_(normalised(std::move(sampling), rows)),
      units_(std::move(units)), count_(static_cast<double>(rows.height())),
      effective_count_(independent_count(sampling_, rows.height()) * sampling_.effective_fraction),
      features_(features_of(variables_, sampling_)), has_own_moments_(moments == nullptr),
      view_(std::move(rows)), moments_(std::move(moments)) {
    if (view_->width() != width()) {
        throw std::invalid_argument(
            fmt::format("samples have {} columns and {} names", view_->width(), width()));
    }
    if (has_own_moments_) {
        moments_ = Moments::of_view(*view_, sampling_.center, sampling_.weights, sampling_.observed,
                                    1.0 / mean_own_weight(sampling_));
    } else if (moments_->mean().n_elem != width()) {
        throw std::invalid_argument("the moments and the rows have other numbers of variables");
    }
}

Samples::Samples(Variables variables, std::shared_ptr<const Moments> moments, double count,
                 Sampling sampling, Units units)
    : variables_(std::move(variables)), sampling_(std::move(sampling)), units_(std::move(units)),
      count_(count), moments_(std::move(moments)) {
    if (moments_->mean().n_elem != width()) {
        throw std::invalid_argument(fmt::format("moments have {} variables and {} names",
                                                moments_->mean().n_elem, width()));
    }
    // Of the rows' weights and gaps, only their cost in information is left.
    const std::size_t rows = std::max(sampling_.weights.n_elem, sampling_.observed.n_rows);
    if (rows > 0) {
        sampling_.effective_fraction *=
            independent_count(sampling_, rows) / static_cast<double>(rows);
    }
    sampling_.weights.reset();
    sampling_.tails.weights.reset();
    sampling_.observed.reset();
    sampling_.cohorts = {};
    effective_count_ = count * sampling_.effective_fraction;
    features_ = features_of(variables_, sampling_);
}

Samples::~Samples() = default;

double Samples::degrees_of_freedom() const {
    return effective_count_ - (sampling_.center ? 1.0 : 0.0);
}

arma::vec Samples::observed_shares() const {
    arma::vec shares(width(), arma::fill::ones);
    for (std::size_t column = 0; column < sampling_.observed.n_cols; ++column) {
        for (std::size_t row = 0; row < sampling_.observed.n_rows; ++row) {
            if (sampling_.observed.at(row, column) == 0) {
                shares[column] -=
                    (sampling_.weights.empty() ? 1.0 : sampling_.weights[row]) / count_;
            }
        }
    }
    return shares;
}

std::size_t Samples::row_count() const {
    return view(features_).height();
}

const arma::mat& Samples::rows(RowFeatures handled) const {
    const RowView& all = view(handled);
    return *rows_.get([&] { return all.matrix(); });
}

const RowView& Samples::view(RowFeatures handled) const {
    if (!view_) {
        throw Skipped("it needs rows, and the data give only a covariance");
    }
    // Categories are for the host to refuse, as their moments mean nothing either.
    const RowFeatures unhandled = without(features_, handled | RowFeatures::categories);
    if (unhandled != RowFeatures::none) {
        throw Unaccepted(unhandled);
    }
    return *view_;
}

const Samples& Samples::evened() const {
    if (sampling_.weights.empty() && has_own_moments_) {
        return *this;
    }
    return *memo_.get<SharedSamples>("evened", [&] {
        const arma::uvec indices = repeated_by_weight(sampling_, row_count(), width());
        RowView even = view_->of_rows(indices);
        Sampling sampling = sampling_.of_rows(indices);
        if (!sampling.tails.weights.empty()) {
            even = even.stretched(moments_->mean(), arma::sqrt(sampling.tails.weights));
        }
        if (sampling.groups.empty() && std::ranges::adjacent_find(indices) != indices.end()) {
            sampling.groups = indices;
        }
        sampling.weights.reset();
        sampling.tails = {};
        sampling.effective_fraction = effective_count_ / independent_count(sampling, even.height());
        return std::make_shared<const Samples>(variables_, std::move(even), nullptr,
                                               std::move(sampling), units_);
    });
}

SharedSamples Samples::subset(const arma::uvec& indices) const {
    RowView chosen = view(features_).of_rows(indices);
    Sampling sampling = sampling_.of_rows(indices);
    if (!sampling.weights.empty() && sampling.weights.max() == 0.0) {
        throw Skipped("a part of the rows has no weight at all; remove the rows of weight 0");
    }
    return std::make_shared<const Samples>(variables_, std::move(chosen), nullptr,
                                           std::move(sampling), units_);
}

} // namespace ebmlab
