#pragma once

#include <ebmlab/moments.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace ebmlab {

enum class Domain : std::uint8_t { real, binary };

/// What the columns are.
struct Variables {
    std::vector<std::string> names;
    Domain domain = Domain::real;
    /// Binary data: the two numbers in the rows, low first. A binary model sees them as -1 and +1.
    std::array<double, 2> levels{-1.0, 1.0};
    /// Binary data: how the file spelled the levels when they were words, such as `n` and `y`.
    std::array<std::string, 2> level_words;
    /// Real data: where a third value stands, for the error that a binary model gives.
    std::string why_not_binary;
    /// When each row is a picture, its height and width in pixels, row by row; otherwise zeros.
    std::array<std::size_t, 2> image_shape{};

    /// Variables named x1, x2 and so on.
    static Variables numbered(std::size_t count, Domain domain);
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
};

/// How values relate to those in the user's file.
struct Units {
    /// Value in the file = shift + scale * value here. Both are empty when the two are equal.
    arma::vec shift;
    arma::vec scale;
    /// A transform that is not affine came first: `shift` and `scale` lead back only to its output.
    bool transformed = false;
    /// The mean over these rows of log |det d(here)/d(file)|. Add it to a row's log-density.
    double log_jacobian = 0.0;
};

class Samples;
using SharedSamples = std::shared_ptr<const Samples>;

/// M samples of N variables, or just their moments. Immutable, and shared by all estimators.
class Samples {
public:
    /// `rows` is M x N.
    Samples(Variables variables, arma::mat rows, Sampling sampling, Units units = {});
    /// Moments alone. `count` is infinite for a population.
    Samples(Variables variables, std::shared_ptr<const Moments> moments, double count,
            Sampling sampling, Units units = {});

    [[nodiscard]] const Variables& variables() const { return variables_; }
    [[nodiscard]] const Sampling& sampling() const { return sampling_; }
    [[nodiscard]] const Units& units() const { return units_; }

    /// N.
    [[nodiscard]] std::size_t width() const { return variables_.names.size(); }
    /// M.
    [[nodiscard]] double count() const { return count_; }
    /// The M of the formulas: independent samples, less one when the mean was estimated.
    [[nodiscard]] double degrees_of_freedom() const;

    [[nodiscard]] bool has_rows() const { return rows_ != nullptr; }
    /// Throws Skipped when only moments are known.
    [[nodiscard]] const arma::mat& rows() const;
    [[nodiscard]] const std::shared_ptr<const Moments>& moments() const { return moments_; }
    /// The given rows, which may repeat, with moments of their own.
    [[nodiscard]] SharedSamples subset(const arma::uvec& indices) const;
    [[nodiscard]] const Memo& memo() const { return memo_; }

private:
    Variables variables_;
    Sampling sampling_;
    Units units_;
    double count_;
    SharedMatrix rows_;
    std::shared_ptr<const Moments> moments_;
    Memo memo_;
};

} // namespace ebmlab
