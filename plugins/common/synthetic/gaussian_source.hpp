#pragma once

#include "common/synthetic/sized_source.hpp"

namespace ebmlab::synthetic {

/// A source of independent rows from a Gaussian of mean zero. Subclasses give the population.
class GaussianSource : public SizedSource<2> {
protected:
    /// Declares `rho`, `samples` and the truth that every such source knows.
    template <class P> static void describe_rows(Spec<P>& spec) {
        describe_size(spec);
        spec.template provides<TrueCouplings, Population>();
    }

    /// Throws InputError unless the rows and matrices of `width` variables fit in memory.
    void require_memory(std::size_t width, Context& context) const;
    /// Rows from a covariance with these positive eigenvalues and random eigenvectors.
    [[nodiscard]] Dataset draw_rotated(const arma::vec& eigenvalues, Context& context) const;
    /// Rows from a covariance, given also as its inverse. With one seed, fewer rows are the first
    /// of more rows, which makes curves against M smooth.
    [[nodiscard]] Dataset draw(const Spectrum& covariance, arma::mat precision,
                               Context& context) const;
};

/// The probabilities (k - 1/2) / count, at which a spectrum's distribution is inverted.
arma::vec midpoints(std::size_t count);

} // namespace ebmlab::synthetic
