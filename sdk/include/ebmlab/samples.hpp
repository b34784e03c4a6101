#pragma once

#include <ebmlab/error.hpp>
#include <ebmlab/moments.hpp>
#include <ebmlab/row_features.hpp>
#include <ebmlab/variables.hpp>

namespace ebmlab {

/// Rows of a Student-t law: each is a Gaussian row, stretched about the mean by its own factor.
struct Tails {
    /// The degrees of freedom, above 2. Infinite for Gaussian rows.
    double nu = std::numeric_limits<double>::infinity();
    /// What undoes each row's stretch: (nu + N) / (nu - 2 + its squared distance). Or empty.
    arma::vec weights = {};
};

/// Sets of rows to be compared with each other, such as patients and controls.
struct Cohorts {
    /// For each row, its place among the names. Or empty.
    arma::uvec of_row = {};
    std::vector<std::string> names = {};
};

/// How the rows were drawn.
struct Sampling {
    /// False when the mean is known to be zero.
    bool center = true;
    /// Rows follow each other in time, so splits are contiguous.
    bool time_ordered = false;
    /// The group of each row, or empty. Splits keep a group whole.
    arma::uvec groups;
    /// Independent samples per row; below 1 for dependent rows.
    double effective_fraction = 1.0;
    /// How much each row counts, or empty. Only their ratios matter: Samples scales their mean
    /// to 1.
    arma::vec weights = {};
    /// M x N, with 0 for a gap and 1 for an observed cell; empty without gaps. The number in a gap
    /// is only a stand-in: the host puts the training rows' mean there.
    arma::uchar_mat observed = {};
    /// Its weights are a factor of `weights` already. Unlike other weights they cost no
    /// information, and they set the scale of the covariance.
    Tails tails = {};
    Cohorts cohorts = {};

    /// That of the given rows, which may repeat.
    [[nodiscard]] Sampling of_rows(const arma::uvec& indices) const;
};

/// How values relate to those in the user's file.
struct Units {
    /// Value in the file = shift + scale * value here. Both are empty when the two are equal.
    arma::vec shift;
    arma::vec scale;
    /// A transform that is not affine came first: `shift` and `scale` lead back only to its output.
    bool transformed = false;
    /// The mean over these rows of log |det d(here)/d(file)|, for their observed cells. Add it to a
    /// row's log-density.
    double log_jacobian = 0.0;
};

/// The rows have features that a plugin does not take.
class Unaccepted : public Skipped {
public:
    /// `advice` follows the reason.
    explicit Unaccepted(RowFeatures features, const std::string& plugin = "it",
                        const std::string& advice = {});

    [[nodiscard]] RowFeatures features() const { return features_; }
    /// How the message names the plugin.
    [[nodiscard]] const std::string& plugin() const { return *plugin_; }

private:
    RowFeatures features_;
    std::shared_ptr<const std::string> plugin_;
};

class Samples;
using SharedSamples = std::shared_ptr<const Samples>;

/// M samples of N variables, or just their moments. Immutable, and shared by all estimators.
class Samples {
public:
    /// `rows` is M x N. Throws std::invalid_argument for shapes that disagree, and for weights that
    /// are negative, not finite or all zero.
    Samples(Variables variables, arma::mat rows, Sampling sampling, Units units = {});
    /// Complete rows whose moments are known better than the rows tell, as after filling gaps.
    Samples(Variables variables, arma::mat rows, std::shared_ptr<const Moments> moments,
            Sampling sampling, Units units);
    /// Either of the above, for rows that are shared. `moments` may be null.
    Samples(Variables variables, RowView rows, std::shared_ptr<const Moments> moments,
            Sampling sampling, Units units);
    /// Moments alone. `count` is infinite for a population.
    Samples(Variables variables, std::shared_ptr<const Moments> moments, double count,
            Sampling sampling, Units units = {});
    ~Samples();

    [[nodiscard]] const Variables& variables() const { return variables_; }
    [[nodiscard]] const Sampling& sampling() const { return sampling_; }
    [[nodiscard]] const Units& units() const { return units_; }

    /// N.
    [[nodiscard]] std::size_t width() const { return variables_.names.size(); }
    /// M.
    [[nodiscard]] double count() const { return count_; }
    /// How many complete, independent rows of equal weight would tell as much.
    [[nodiscard]] double effective_count() const { return effective_count_; }
    /// The M of the formulas: the effective count, less one when the mean was estimated.
    [[nodiscard]] double degrees_of_freedom() const;
    [[nodiscard]] RowFeatures features() const { return features_; }
    /// For each column, the share of the weight of the rows in which it is observed.
    [[nodiscard]] arma::vec observed_shares() const;

    [[nodiscard]] bool has_rows() const { return view_.has_value(); }
    /// See is_wide_table(). Plugins should then do without N x N matrices, if they can.
    [[nodiscard]] bool is_wide() const { return view_ && is_wide_table(view_->height(), width()); }
    /// Throws Skipped when only moments are known.
    [[nodiscard]] std::size_t row_count() const;
    /// Throws Skipped when only moments are known, and Unaccepted when the rows have weights or
    /// gaps that the caller does not name as `handled`. So none is ignored by oversight.
    [[nodiscard]] const arma::mat& rows(RowFeatures handled = RowFeatures::none) const;
    /// The same, without the copy that rows() makes and keeps of a fold or of standardised rows.
    [[nodiscard]] const RowView& view(RowFeatures handled = RowFeatures::none) const;
    /// These count the weights, and the observed cells only.
    [[nodiscard]] const std::shared_ptr<const Moments>& moments() const { return moments_; }
    /// The given rows, which may repeat, with moments of their own.
    [[nodiscard]] SharedSamples subset(const arma::uvec& indices) const;
    /// Rows without weights that stand for these, and have moments of their own. Each is repeated
    /// in proportion to its weight, in steps of an eighth of the mean weight where memory allows,
    /// and its copies form a group. Tails are undone, and gaps stay. Computed once.
    [[nodiscard]] const Samples& evened() const;
    /// False when the moments were given beside the rows.
    [[nodiscard]] bool has_own_moments() const { return has_own_moments_; }
    [[nodiscard]] const Memo& memo() const { return memo_; }

private:
    Variables variables_;
    Sampling sampling_;
    Units units_;
    double count_;
    double effective_count_;
    RowFeatures features_;
    bool has_own_moments_ = true;
    std::optional<RowView> view_;
    Lazy<SharedMatrix> rows_;
    std::shared_ptr<const Moments> moments_;
    Memo memo_;
};

} // namespace ebmlab
