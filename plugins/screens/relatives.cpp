#include "common/potts/kernels.hpp"
#include "common/sparse/components.hpp"

#include <ebmlab/screen.hpp>

#include <fmt/format.h>

namespace ebmlab::screening {
namespace {

/// Counts each sequence's relatives, and joins them into families. Its result does not depend on
/// the order in which it hears of them.
class Kinship {
public:
    explicit Kinship(std::size_t count) : relatives_(count, arma::fill::ones), families_(count) {}

    void join(std::size_t one, std::span<const std::uint32_t> others) {
        const std::scoped_lock lock(mutex_);
        relatives_[one] += static_cast<double>(others.size());
        for (const std::size_t other : others) {
            relatives_[other] += 1.0;
            families_.link(one, other);
        }
    }

    [[nodiscard]] arma::vec weights() const { return 1.0 / relatives_; }

    /// The first sequence of its family.
    std::size_t founder_of(std::size_t sequence) { return families_.first_of(sequence); }

private:
    arma::vec relatives_;
    sparse::Components families_;
    std::mutex mutex_;
};

class Relatives final : public Screen {
public:
    static void describe(Spec<Relatives>& spec) {
        spec.summary("Weighs each sequence of an alignment by one over its number of close "
                     "relatives, and keeps relatives on one side of every split.");
        spec.accepts(RowFeatures::all);
        spec.param("identity", &Relatives::identity_,
                   "Two sequences are relatives if they match at this share of the sites or more.")
            .above(0.0)
            .at_most(1.0);
    }

    [[nodiscard]] std::optional<Mend> inspect(const Inspection& table,
                                              Context& context) const override {
        if (table.samples.variables().alphabet.empty()) {
            return std::nullopt;
        }
        const std::size_t count = table.rows.n_rows;
        Kinship kinship(count);
        find_relatives(table.rows, kinship, context);
        Mend mend;
        mend.weights = kinship.weights();
        const double effective = arma::accu(mend.weights);
        if (effective == static_cast<double>(count)) {
            return std::nullopt;
        }
        // The host's count of weighted rows is (sum of w)^2 / sum of w^2.
        if (!table.stated.effective_samples) {
            mend.effective_fraction = arma::dot(mend.weights, mend.weights) / effective;
        }
        arma::uvec founders(count);
        std::size_t families = 0;
        for (std::size_t row = 0; row < count; ++row) {
            founders[row] = kinship.founder_of(row);
            families += founders[row] == row ? 1 : 0;
        }
        mend.line = fmt::format("Sequences that match at {:g}% of their sites share one weight, so "
                                "the {} count as {:.1f}",
                                100.0 * identity_, count, effective);
        if (table.samples.sampling().groups.empty()) {
            mend.groups = founders;
            mend.line += fmt::format(", in {} families that no fold splits", families);
        }
        return mend;
    }

private:
    void find_relatives(const arma::mat& rows, Kinship& kinship, Context& context) const {
        const std::size_t stride = (rows.n_cols + potts::sequence_padding - 1) /
                                   potts::sequence_padding * potts::sequence_padding;
        std::vector<std::uint8_t> cells(rows.n_rows * stride);
        for (std::size_t cell = 0; cell < rows.n_elem; ++cell) {
            // An unknown letter matches another unknown one, so that copies stay relatives.
            cells[(cell % rows.n_rows * stride) + (cell / rows.n_rows)] =
                std::isnan(rows[cell]) ? 255 : static_cast<std::uint8_t>(rows[cell]);
        }
        const auto sites = static_cast<double>(rows.n_cols);
        const auto most = static_cast<std::size_t>(sites - std::ceil((identity_ * sites) - 1e-9));
        // A stretch of earlier sequences stays in the cache while a block of later ones meets it.
        constexpr std::size_t block = 512;
        context.parallel_for((rows.n_rows + block - 1) / block, [&](std::size_t task) {
            std::array<std::uint32_t, block> found{};
            const std::size_t end = std::min<std::size_t>(rows.n_rows, (task + 1) * block);
            for (std::size_t first = 0; first < end; first += block) {
                context.check_cancelled();
                for (std::size_t one = task * block; one < end; ++one) {
                    const std::span others(
                        found.data(),
                        potts::find_similar(&cells[one * stride], &cells[first * stride], stride,
                                            std::min(block, one - first), most, found.data()));
                    for (std::uint32_t& other : others) {
                        other += static_cast<std::uint32_t>(first);
                    }
                    if (!others.empty()) {
                        kinship.join(one, others);
                    }
                }
            }
        });
    }

    double identity_ = 0.8;
};

} // namespace
} // namespace ebmlab::screening

EBMLAB_PLUGIN(ebmlab::screening::Relatives, "relatives");
