#pragma once

#include "common/gaussian/gaps.hpp"

#include <ebmlab/symmetric.hpp>

namespace ebmlab::gaussian {

/// A normal law of offsets, by which rows are judged that it was not learnt from.
class Judge {
public:
    virtual ~Judge() = default;

    /// As infer_gaps(). That of a wide table gives only the diagonal of `uncertainty`.
    [[nodiscard]] virtual Inferred infer(arma::mat offsets, const arma::uchar_mat& observed,
                                         const arma::vec& shares, Random* random) const = 0;
    /// The products of each two rows under its precision.
    [[nodiscard]] virtual arma::mat products(const arma::mat& offsets) const = 0;
};

/// The sums of the products of weighted rows, part by part. Different parts may be changed at once.
class PartScatters {
public:
    /// `counts` has the weight of each part's rows, and `floors` the least variance of each column.
    /// If `is_wide`, it keeps the rows in place of N x N sums.
    static std::unique_ptr<PartScatters> make(arma::vec counts, arma::vec floors, bool is_wide);
    virtual ~PartScatters() = default;

    /// Begins a part anew. `sum` is empty, or else N x N, of which a wide table has only the
    /// diagonal.
    virtual void restart(std::size_t part, arma::mat sum) = 0;
    /// Adds offsets that have been multiplied by the roots of their weights.
    virtual void add(std::size_t part, const arma::mat& rows) = 0;

    [[nodiscard]] virtual SharedSymmetric covariance() const = 0;
    /// From the other parts, with their correlations shrunk by a share of `shrinkage`.
    [[nodiscard]] virtual std::unique_ptr<Judge> judge_of(std::size_t part,
                                                          double shrinkage) const = 0;
};

/// Whether any entry differs by `limit` or more, in the standard deviations of `after`.
bool has_moved(const Symmetric& before, const Symmetric& after, double limit);

} // namespace ebmlab::gaussian
