#include "common/synthetic/gaussian_source.hpp"

namespace ebmlab {
namespace {

struct Template {
    arma::vec eigenvalues;
    std::vector<InputFile> inputs;
};

class GaussianFromSpectrum final : public synthetic::GaussianSource {
public:
    static void describe(Spec<GaussianFromSpectrum>& spec) {
        spec.summary("Gaussian rows whose covariance has given eigenvalues, or those of a data "
                     "file, with random eigenvectors.");
        spec.param("eigenvalues", &GaussianFromSpectrum::eigenvalues_,
                   "The population's eigenvalues, in any order. Give this or `of`.")
            .above(0.0);
        spec.param("of", &GaussianFromSpectrum::of_,
                   "A source whose spectrum to take, as in {use: file, path: data.csv}.");
        describe_rows(spec);
        spec.param("cutoff", &GaussianFromSpectrum::cutoff_,
                   "Leaves out eigenvalues up to this share of the largest.")
            .at_least(0.0)
            .below(1.0);
        spec.param("n", &GaussianFromSpectrum::n_,
                   "The number of variables, taken at even quantiles of the spectrum; by default "
                   "one per eigenvalue.")
            .at_least(1);
        spec.param("mean_variance", &GaussianFromSpectrum::mean_variance_,
                   "Rescales the spectrum to this mean; by default it keeps its units.")
            .above(0.0);
    }

    void validate() const override {
        GaussianSource::validate();
        if (eigenvalues_.empty() != static_cast<bool>(of_)) {
            throw InputError("give either `eigenvalues: [1, 2, 5]` or "
                             "`of: {use: file, path: data.csv}`");
        }
    }

    [[nodiscard]] Dataset load(Context& context) const override {
        const auto read = [&] { return read_template(context); };
        const Template given = of_ && of_->varies_by_repeat() ? read() : template_.get(read);
        require_memory(n_.value_or(given.eigenvalues.n_elem), context);
        Dataset data = draw_rotated(reshape(given.eigenvalues), context);
        data.inputs = given.inputs;
        return data;
    }

private:
    [[nodiscard]] Template read_template(Context& context) const {
        if (!of_) {
            return {.eigenvalues = arma::sort(arma::vec(eigenvalues_)), .inputs = {}};
        }
        const Dataset data = of_->load(context);
        const Samples& samples = data.truth.population ? *data.truth.population : *data.samples;
        if (samples.has_rows() && samples.rows().has_nan()) {
            throw InputError("the source under `of` has missing cells; give it "
                             "`missing: drop_rows`");
        }
        const auto width = static_cast<double>(samples.width());
        context.require_memory(4.0 * sizeof(double) * width * width, "the spectrum of `of`");
        return {.eigenvalues = samples.moments()->spectrum().values, .inputs = data.inputs};
    }

    [[nodiscard]] arma::vec reshape(const arma::vec& ascending) const {
        arma::vec kept = ascending(arma::find(ascending > cutoff_ * ascending.max()));
        if (kept.empty()) {
            throw InputError("the source under `of` is constant, so it has no spectrum");
        }
        if (n_) {
            const arma::vec positions =
                synthetic::midpoints(*n_) * static_cast<double>(kept.n_elem);
            kept = arma::vec(kept(arma::conv_to<arma::uvec>::from(positions)));
        }
        if (mean_variance_) {
            kept *= *mean_variance_ / arma::mean(kept);
        }
        return kept;
    }

    std::vector<double> eigenvalues_;
    Use<Source> of_;
    double cutoff_ = 0.0;
    std::optional<std::size_t> n_;
    std::optional<double> mean_variance_;
    Lazy<Template> template_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::GaussianFromSpectrum, "gaussian_from_spectrum");
