#include "common/gaussian/robust_rows.hpp"

#include "common/gaussian/part_scatters.hpp"
#include "common/gaussian/student.hpp"

namespace ebmlab::gaussian {
namespace {

/// A law must beat a favoured one by more than chance would, in nats of independent rows. The
/// normal law is favoured most. So is the customary nu = 4 a little, because a covariance's scale
/// goes as nu / (nu - 2), and would otherwise take on the noise of the estimate.
RadialFit likeliest_law(const arma::vec& distances, const arma::vec& widths,
                        const arma::vec& shares, double rows_per_sample) {
    RadialFit best = fit_radii(arma::datum::inf, distances, widths, shares);
    best.log_likelihood += 7.0 * rows_per_sample;
    for (const double nu : {2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0, 11.0, 16.0, 25.0}) {
        RadialFit fit = fit_radii(nu, distances, widths, shares);
        fit.log_likelihood += nu == 4.0 ? 2.0 * rows_per_sample : 0.0;
        best = fit.log_likelihood > best.log_likelihood ? fit : best;
    }
    return best;
}

/// Rounds of expectation-maximisation, in which each part of the rows is seen through the others.
class Reweighting {
public:
    Reweighting(const Samples& samples, arma::vec floors, bool holds_factors, Context& context)
        : samples_(samples), context_(context), mean_(samples.moments()->mean()),
          tails_(samples.row_count(), arma::fill::ones),
          shares_(samples.sampling().weights.empty() ? tails_ : samples.sampling().weights),
          distances_(tails_.n_elem), widths_(tails_.n_elem) {
        const arma::uchar_mat& observed = samples.sampling().observed;
        std::vector<double> counts;
        for (arma::uvec& indices : parts_of_rows()) {
            counts.push_back(arma::accu(shares_.elem(indices)));
            parts_.push_back(
                {.rows = samples.view(samples.features()).of_rows(indices),
                 .observed = observed.empty() ? observed : arma::uchar_mat(observed.rows(indices)),
                 .indices = std::move(indices)});
        }
        scatters_ = PartScatters::make(counts, std::move(floors), holds_factors);
        context_.parallel_for(parts_.size(), [&](std::size_t k) {
            if (observed.empty() || holds_factors) {
                gather(k);
            } else {
                scatters_->restart(k, counts[k] * samples.moments()->covariance());
            }
        });
    }

    [[nodiscard]] double nu() const { return nu_; }

    /// Takes over the law and the weights of a view of the same rows, and keeps them.
    void adopt(const Reweighting& other) {
        nu_ = other.nu_;
        tails_ = other.tails_;
        has_adopted_ = true;
    }

    void settle(std::optional<double> nu) {
        constexpr std::size_t most_rounds = 12;
        for (std::size_t round = 0; round < most_rounds; ++round) {
            context_.check_cancelled();
            improve(nu);
            if (changes_nothing()) {
                break;
            }
            const SharedSymmetric before = std::exchange(covariance_, scatters_->covariance());
            const double sampling_error = 1.0 / std::sqrt(samples_.effective_count());
            if (before && !has_moved(*before, *covariance_, 0.2 * sampling_error)) {
                break;
            }
        }
    }

    [[nodiscard]] bool changes_nothing() const {
        return std::isinf(nu_) && samples_.sampling().observed.empty();
    }

    [[nodiscard]] SharedSamples result() const {
        Sampling sampling = samples_.sampling();
        sampling.observed.reset();
        if (std::isfinite(nu_)) {
            sampling.weights = shares_ % tails_;
            sampling.tails = {.nu = nu_, .weights = tails_};
        }
        // Filled cells add no information.
        sampling.effective_fraction = samples_.effective_count() * arma::dot(shares_, shares_) /
                                      std::pow(arma::accu(shares_), 2);
        if (samples_.sampling().observed.empty()) {
            sampling.effective_fraction = samples_.sampling().effective_fraction;
        }
        return std::make_shared<const Samples>(samples_.variables(), filled_rows(),
                                               Moments::of_form(mean_, covariance_),
                                               std::move(sampling), samples_.units());
    }

private:
    struct Part {
        RowView rows;
        arma::uchar_mat observed;
        arma::uvec indices;
        /// Kept only where there are gaps.
        Inferred inferred = {};
        /// The sum of the squared cosines between whitened rows, and how many they are.
        double alignment = 0.0;
        double pairs = 0.0;
    };

    [[nodiscard]] std::vector<arma::uvec> parts_of_rows() const {
        constexpr std::size_t count = 5;
        std::vector<arma::uvec> parts;
        try {
            for (Split& split : context_.folds(samples_, count)) {
                parts.push_back(std::move(split.test));
            }
        } catch (const Skipped&) {
            // There are too few groups to keep them whole.
            for (std::size_t first = 0; first < count; ++first) {
                parts.push_back(arma::regspace<arma::uvec>(first, count, samples_.row_count() - 1));
            }
        }
        return parts;
    }

    void improve(std::optional<double> nu) {
        context_.parallel_for(parts_.size(), [&](std::size_t k) { infer(k); });
        if (!has_adopted_) {
            weigh(nu);
        }
        if (!changes_nothing()) {
            recentre();
            context_.parallel_for(parts_.size(), [&](std::size_t k) { gather(k); });
        }
    }

    /// Gives `visit` the part's rows less the mean, with their gaps as last inferred, and their
    /// indices in the table.
    template <class Visit> void visit_offsets(const Part& part, const Visit& visit) const {
        if (!part.inferred.offsets.empty()) {
            visit(arma::mat(part.inferred.offsets), part.indices);
            return;
        }
        part.rows.for_each_block([&](std::size_t first, arma::mat& rows) {
            const arma::uvec indices = part.indices.subvec(first, first + rows.n_rows - 1);
            visit(offsets_from(mean_, std::move(rows)), indices);
        });
    }

    void gather(std::size_t k) {
        Part& part = parts_[k];
        scatters_->restart(k, std::exchange(part.inferred.uncertainty, {}));
        visit_offsets(part, [&](arma::mat offsets, const arma::uvec& indices) {
            offsets.each_col() %= arma::sqrt(shares_.elem(indices) % tails_.elem(indices));
            scatters_->add(k, offsets);
        });
    }

    [[nodiscard]] RowView filled_rows() const {
        const RowView& given = samples_.view(samples_.features());
        if (samples_.sampling().observed.empty()) {
            return given;
        }
        arma::mat rows = given.block(0, given.height());
        for (const Part& part : parts_) {
            for (std::size_t cell = 0; cell < part.observed.n_elem; ++cell) {
                const std::size_t row = part.indices[cell % part.indices.n_elem];
                const std::size_t column = cell / part.indices.n_elem;
                if (part.observed[cell] == 0) {
                    rows.at(row, column) = mean_[column] + part.inferred.offsets[cell] +
                                           (part.inferred.noise[cell] / std::sqrt(tails_[row]));
                }
            }
        }
        return RowView(share(std::move(rows)));
    }

    void infer(std::size_t k) {
        Part& part = parts_[k];
        const auto width = static_cast<double>(mean_.n_elem);
        const std::unique_ptr<Judge> judge = scatters_->judge_of(
            k, std::max(0.6 * width / (width + samples_.effective_count()), 1e-6));
        const auto note = [&](const Inferred& inferred, const arma::uvec& indices) {
            distances_.elem(indices) = inferred.distances;
            widths_.elem(indices) = inferred.counts;
        };
        if (part.observed.empty()) {
            visit_offsets(part, [&](arma::mat offsets, const arma::uvec& indices) {
                note(judge->infer(std::move(offsets), {}, {}, nullptr), indices);
            });
        } else {
            Random random = context_.random("filled cells").fork(k);
            part.inferred =
                judge->infer(offsets_from(mean_, part.rows.block(0, part.rows.height())),
                             part.observed, shares_.elem(part.indices), &random);
            note(part.inferred, part.indices);
        }
        measure_alignment(part, *judge);
    }

    /// Rows far apart in the table, so that neighbours in time do not count as aligned.
    void measure_alignment(Part& part, const Judge& judge) const {
        const std::size_t count = part.rows.height();
        const std::size_t taken = std::min<std::size_t>(count, 100);
        const arma::uvec some = index_range(0, taken) * count / taken;
        const arma::mat products = judge.products(
            part.observed.empty() ? offsets_from(mean_, part.rows.of_rows(some).block(0, taken))
                                  : arma::mat(part.inferred.offsets.rows(some)));
        part.alignment = part.pairs = 0.0;
        for (std::size_t j = 0; j < taken; ++j) {
            for (std::size_t i = 0; i + (taken / 4) < j; ++i) {
                if (const double norm = products.at(i, i) * products.at(j, j); norm > 0.0) {
                    part.alignment += products.at(i, j) * products.at(i, j) / norm;
                    part.pairs += 1.0;
                }
            }
        }
    }

    void weigh(std::optional<double> nu) {
        double alignment = 0.0;
        double pairs = 0.0;
        for (const Part& part : parts_) {
            alignment += part.alignment;
            pairs += part.pairs;
        }
        // An imperfect whitening leaves fewer dimensions, in which even Gaussian rows differ more.
        const double dimensions = alignment > 0.0 ? pairs / alignment : 1.0;
        const double share = std::min(1.0, dimensions / static_cast<double>(mean_.n_elem));
        const arma::vec distances = share * distances_;
        const arma::vec widths = share * widths_;
        const RadialFit best = nu ? fit_radii(*nu, distances, widths, shares_)
                                  : likeliest_law(distances, widths, shares_,
                                                  samples_.count() / samples_.effective_count());
        nu_ = best.nu;
        for (std::size_t row = 0; row < tails_.n_elem; ++row) {
            tails_[row] =
                std::max(student_weight(nu_, widths[row], distances[row] / best.scale), 1e-300);
        }
    }

    void recentre() {
        if (!samples_.sampling().center) {
            return;
        }
        arma::vec shift(mean_.n_elem);
        for (const Part& part : parts_) {
            visit_offsets(part, [&](const arma::mat& offsets, const arma::uvec& indices) {
                const arma::vec weights = shares_.elem(indices) % tails_.elem(indices);
                shift += offsets.t() * weights;
            });
        }
        shift /= arma::dot(shares_, tails_);
        mean_ += shift;
        for (Part& part : parts_) {
            if (!part.observed.empty()) {
                part.inferred.offsets.each_row() -= shift.t();
            }
        }
    }

    const Samples& samples_;
    Context& context_;
    arma::vec mean_;
    arma::vec tails_;
    /// The user's weights.
    arma::vec shares_;
    /// Each row's squared distance from the others, and the number of its observed cells.
    arma::vec distances_;
    arma::vec widths_;
    std::vector<Part> parts_;
    std::unique_ptr<PartScatters> scatters_;
    SharedSymmetric covariance_;
    double nu_ = arma::datum::inf;
    bool has_adopted_ = false;
};

} // namespace

RobustRows robust_rows(const Samples& samples, std::optional<double> nu, const arma::vec& floors,
                       Context& context, std::optional<bool> holds_factors) {
    constexpr std::size_t fewest_rows = 10;
    const bool has_gaps = includes(samples.features(), RowFeatures::gaps);
    if (!samples.has_rows() || samples.row_count() < fewest_rows ||
        (nu == arma::datum::inf && !has_gaps)) {
        return {.nu = arma::datum::inf, .samples = nullptr};
    }
    const auto width = static_cast<double>(samples.width());
    const bool is_wide = holds_factors.value_or(samples.is_wide());
    const double copies = has_gaps ? 5.0 * samples.count() : 0.0;
    context.require_memory(sizeof(double) * width *
                               ((10.0 * (is_wide ? samples.count() : width)) + copies),
                           "the weights of the rows");
    std::optional<Reweighting> weighting;
    if (const SharedSamples blurred = with_ties_blurred(samples, context)) {
        Reweighting judging(*blurred, floors, is_wide, context);
        judging.settle(nu);
        if (judging.changes_nothing()) {
            return {.nu = arma::datum::inf, .samples = nullptr};
        }
        weighting.emplace(samples, floors, is_wide, context).adopt(judging);
    } else {
        weighting.emplace(samples, floors, is_wide, context);
    }
    weighting->settle(nu);
    return {.nu = weighting->nu(),
            .samples = weighting->changes_nothing() ? nullptr : weighting->result()};
}

} // namespace ebmlab::gaussian
