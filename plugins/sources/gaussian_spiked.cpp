#include "common/synthetic/gaussian_source.hpp"

namespace ebmlab {
namespace {

arma::vec spread(std::size_t count, const std::vector<double>& range) {
    return range[0] + ((range[1] - range[0]) * synthetic::midpoints(count));
}

void check_range(std::string_view name, const std::vector<double>& range) {
    if (range.size() != 2 || range[0] > range[1]) {
        throw InputError(fmt::format("`{}` must be [lowest, highest], as in [1, 2]", name));
    }
}

class GaussianSpiked final : public synthetic::GaussianSource {
public:
    static void describe(Spec<GaussianSpiked>& spec) {
        spec.summary("Gaussian rows with a few strong modes above a bulk of weak ones, each group "
                     "spread evenly over its range, with random eigenvectors.");
        spec.param("n", &GaussianSpiked::n_, "The number of variables, N.").at_least(1);
        describe_rows(spec);
        spec.param("spikes", &GaussianSpiked::spikes_, "The number of strong modes.").at_least(0);
        spec.param("spike_range", &GaussianSpiked::spike_range_,
                   "The lowest and highest variance of the strong modes.")
            .above(0.0);
        spec.param("bulk_range", &GaussianSpiked::bulk_range_,
                   "The lowest and highest variance of the others; [1, 1] is white noise.")
            .above(0.0);
    }

    void validate() const override {
        GaussianSource::validate();
        check_range("spike_range", spike_range_);
        check_range("bulk_range", bulk_range_);
        if (spikes_ > n_) {
            throw InputError(
                fmt::format("{} spikes do not fit in {} variables; lower `spikes`", spikes_, n_));
        }
    }

    [[nodiscard]] Dataset load(Context& context) const override {
        require_memory(n_, context);
        return draw_rotated(
            arma::join_cols(spread(n_ - spikes_, bulk_range_), spread(spikes_, spike_range_)),
            context);
    }

private:
    std::size_t n_ = 100;
    std::size_t spikes_ = 10;
    std::vector<double> spike_range_{2.0, 10.0};
    std::vector<double> bulk_range_{0.1, 1.0};
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GaussianSpiked, "gaussian_spiked");
