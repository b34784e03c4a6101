#include <ebmlab/error.hpp>
#include <ebmlab/samples.hpp>

#include <fmt/core.h>

namespace ebmlab {

Variables Variables::numbered(std::size_t count, Domain domain) {
    Variables variables;
    variables.domain = domain;
    for (std::size_t i = 1; i <= count; ++i) {
        variables.names.push_back(fmt::format("x{}", i));
    }
    return variables;
}

Samples::Samples(Variables variables, arma::mat rows, Sampling sampling, Units units)
    : variables_(std::move(variables)), sampling_(std::move(sampling)), units_(std::move(units)),
      count_(static_cast<double>(rows.n_rows)), rows_(share(std::move(rows))),
      moments_(Moments::of_rows(rows_, sampling_.center)) {
    if (rows_->n_cols != width()) {
        throw std::invalid_argument(
            fmt::format("samples have {} columns and {} names", rows_->n_cols, width()));
    }
    if (!sampling_.groups.empty() && sampling_.groups.n_elem != rows_->n_rows) {
        throw std::invalid_argument("samples need one group per row");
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
}

double Samples::degrees_of_freedom() const {
    return (count_ * sampling_.effective_fraction) - (sampling_.center ? 1.0 : 0.0);
}

const arma::mat& Samples::rows() const {
    if (!rows_) {
        throw Skipped("it needs rows, and the data give only a covariance");
    }
    return *rows_;
}

SharedSamples Samples::subset(const arma::uvec& indices) const {
    Sampling sampling = sampling_;
    if (!sampling.groups.empty()) {
        sampling.groups = sampling_.groups(indices);
    }
    return std::make_shared<const Samples>(variables_, arma::mat(rows().rows(indices)),
                                           std::move(sampling), units_);
}

} // namespace ebmlab
