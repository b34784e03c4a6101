#include <ebmlab/analysis.hpp>
#include <ebmlab/spec.hpp>

/// RunAnalysis sees a fit instead of the data, and ResultsAnalysis all finished tables.
class MyPlugin final : public ebmlab::DataAnalysis {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary("How many principal components hold most of the variance.");
        spec.param("share", &MyPlugin::share_, "The share that counts as most.")
            .above(0.0)
            .below(1.0);
    }

    [[nodiscard]] ebmlab::Findings analyse(const ebmlab::DataView& data,
                                           ebmlab::Context& /*context*/) const override {
        const arma::vec variances = arma::reverse(data.train->moments()->spectrum().values);
        if (variances.is_zero()) {
            throw ebmlab::Skipped("no variable varies");
        }
        const arma::vec shares = arma::cumsum(variances) / arma::accu(variances);
        ebmlab::Table table({"components", "share"});
        for (std::size_t i = 0; i < shares.n_elem; ++i) {
            table.add_row({i + 1, shares[i]});
        }
        const ebmlab::Panel panel{.x = {.label = "components"},
                                  .y = {.label = "share of the variance"},
                                  .series = {{.x = table.numbers("components"), .y = shares}}};
        return {.tables = {{.table = table}},
                .figures = {{.title = "Explained variance", .panels = {panel}}},
                .statements = {fmt::format("{} components hold {:g}% of the variance.",
                                           1 + arma::accu(shares < share_), 100 * share_)}};
    }

private:
    double share_ = 0.9;
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
