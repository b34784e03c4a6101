#include <ebmlab/analysis.hpp>

namespace ebmlab {
namespace {

/// The third standardised moment; 0 if the cells are all the same.
double skewness_of(const arma::vec& cells) {
    if (cells.empty() || cells.max() == cells.min()) {
        return 0.0;
    }
    // In units of the range, no power overflows.
    const arma::vec offsets = (cells - arma::mean(cells)) / (cells.max() - cells.min());
    const arma::vec squares = arma::square(offsets);
    return arma::mean(squares % offsets) / std::pow(arma::mean(squares), 1.5);
}

/// `measure` of each column's observed cells.
arma::vec measure_columns(const Samples& samples,
                          const std::function<double(const arma::vec&)>& measure) {
    const Samples& even = samples.evened();
    const arma::uchar_mat& observed = even.sampling().observed;
    arma::vec results(even.width());
    for (std::size_t column = 0; column < results.n_elem; ++column) {
        const arma::vec cells = even.view(RowFeatures::gaps).column(column);
        std::vector<double> shown;
        for (std::size_t row = 0; row < cells.n_elem; ++row) {
            if (!std::isnan(cells[row]) && (observed.empty() || observed.at(row, column) != 0)) {
                shown.push_back(cells[row]);
            }
        }
        results[column] = measure(arma::vec(shown));
    }
    return results;
}

class Skewness final : public DataAnalysis {
public:
    static void describe(Spec<Skewness>& spec) {
        spec.summary("Warns when many variables are too skewed for a Gaussian model, and names "
                     "the transform that helps.");
        spec.param("threshold", &Skewness::threshold_,
                   "The size of skewness above which a variable counts as very skewed.")
            .above(0.0);
    }

    [[nodiscard]] Findings analyse(const DataView& data, Context& context) const override {
        const Samples& train = *data.train;
        if (!train.has_rows() || train.variables().domain == Domain::binary) {
            return {};
        }
        const std::vector<std::string>& names = train.variables().names;
        const arma::vec skewness = measure_columns(train, skewness_of);
        Table table({"variable", "skewness"});
        for (std::size_t i = 0; i < names.size(); ++i) {
            table.add_row({names[i], skewness[i]});
        }
        if (is_widespread(skewness)) {
            const std::size_t worst = arma::abs(skewness).index_max();
            context.warn(fmt::format(
                "{} of {} variables are very skewed, {} most of all (skewness {:.1f}, where a "
                "bell curve has 0). A few extreme rows can then decide the links. {}",
                count_skewed(skewness), names.size(), names[worst], skewness[worst],
                remedy(*data.raw)));
        }
        return {.tables = {{.table = std::move(table)}}};
    }

private:
    [[nodiscard]] std::size_t count_skewed(const arma::vec& skewness) const {
        return arma::accu(arma::abs(skewness) > threshold_);
    }

    /// Among many variables, a few are skewed by chance or by one outlier.
    [[nodiscard]] bool is_widespread(const arma::vec& skewness) const {
        return 4 * count_skewed(skewness) >= skewness.n_elem;
    }

    [[nodiscard]] const char* remedy(const Samples& raw) const {
        const arma::vec of_logarithms = measure_columns(raw, [](const arma::vec& cells) {
            return arma::any(cells <= 0.0) ? arma::datum::nan : skewness_of(arma::log(cells));
        });
        if (!of_logarithms.has_nan() && !is_widespread(of_logarithms)) {
            return "Their logarithms are far more symmetric: to fit those, run again with "
                   "`'prepare=[drop_constant,log,student_t,standardize]'` added to the command.";
        }
        return "To fit their ranks instead, run again with "
               "`'prepare=[drop_constant,rank_normal,student_t,standardize]'` added to the "
               "command.";
    }

    double threshold_ = 2.0;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::Skewness, "skewness");
