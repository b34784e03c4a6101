#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/output.hpp>

class MyPlugin final : public ebmlab::Output {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary(
            "Ranks the variables by the total size of their couplings, in the model's units.");
        spec.needs<ebmlab::Couplings>();
    }

    [[nodiscard]] ebmlab::Findings write(const ebmlab::RunView& run,
                                         ebmlab::Context& /*context*/) const override {
        arma::mat sizes = arma::abs(run.fit.state->as<ebmlab::Couplings>().couplings());
        sizes.diag().zeros();
        const arma::vec totals = arma::sum(sizes, 1);
        ebmlab::Table table({"variable", "total"});
        for (const arma::uword i : arma::uvec(arma::stable_sort_index(totals, "descend"))) {
            table.add_row({run.fit.train().variables().names[i], totals[i]});
        }
        return {.tables = {{.table = table, .title = "The most strongly coupled variables"}}};
    }
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
