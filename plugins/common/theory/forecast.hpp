#pragma once

#include <ebmlab/context.hpp>

#include <array>

// Errors are relative: the root of the expected |J - J*|^2 over |J*|^2, in Frobenius norm.
namespace ebmlab::theory {

enum class Method : std::uint8_t { cleaned, maximum_likelihood };
inline constexpr std::array methods{Method::cleaned, Method::maximum_likelihood};

/// The error at `count` > `width` + 3 degrees of freedom. `population` may be a thinned spectrum.
double relative_error(Method method, const arma::vec& population, double width, double count);

/// An estimate with its likely range.
struct Range {
    double low;
    double value;
    double high;
};

/// The error against the degrees of freedom, for an estimated population spectrum. Its range is two
/// standard deviations of the same estimate on simulated data sets of the same size.
class Forecast {
public:
    /// `population` was estimated at `count` degrees of freedom. The curves go on until they are
    /// below `least_error`.
    Forecast(const arma::vec& population, double count, double least_error, std::size_t replicates,
             Context& context);

    /// Ascending, and including the data's own.
    [[nodiscard]] const std::vector<double>& counts() const { return counts_; }
    [[nodiscard]] const std::vector<Range>& errors(Method method) const {
        return errors_.at(static_cast<std::size_t>(method));
    }
    [[nodiscard]] Range error_now(Method method) const { return errors(method)[now_]; }
    /// Where the curves fall to `error`; the first of counts() if they start below it.
    [[nodiscard]] Range count_for(Method method, double error) const;

private:
    double width_;
    std::vector<double> counts_;
    std::size_t now_ = 0;
    std::array<std::vector<Range>, methods.size()> errors_;
};

} // namespace ebmlab::theory
