#include "common/network/matrix_table.hpp"
#include "common/network/strengths.hpp"
#include "common/potts/blocks.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/output.hpp>

namespace ebmlab {
namespace {

Table fields_table(const arma::vec& fields, const std::vector<std::string>& names) {
    Table table({"variable", "field"});
    for (std::size_t i = 0; i < fields.n_elem; ++i) {
        table.add_row({names[i], fields[i]});
    }
    return table;
}

/// Shows strengths, because a precision in mixed units would show only the units.
Figure heat_map(const Fit& fit) {
    const network::Measure measure = network::measure_of(fit);
    HeatMap map{.values = network::strengths_of(fit),
                .names = fit.train().variables().names,
                .label = measure.label};
    map.values.diag().fill(arma::datum::nan);
    return {.name = "couplings",
            .title = "The model's couplings",
            .caption = fmt::format(
                "Each cell is the {} of its row's and its column's variable, in the order of the "
                "data. Blue is positive, red is negative, and the diagonal is left grey. These "
                "values serve to predict, and are not tested: many of the faint ones are noise.",
                measure.label),
            .panels = {{.heat_map = std::move(map)}}};
}

/// A row for each pair of levels of two linked variables.
Findings findings_on_blocks(const Fit& fit) {
    const PottsEnergy energy = potts::centred(fit.state->as<Potts>().potts_energy());
    const Levels& levels = energy.levels;
    const Variables& variables = fit.train().variables();
    const arma::mat& norms = fit.state->as<Couplings>().couplings();
    Table couplings({"variable_1", "level_1", "variable_2", "level_2", "coupling"});
    Table fields({"variable", "level", "field"});
    for (std::size_t i = 0; i < levels.width(); ++i) {
        const std::vector<std::string>& words = variables.columns[i].words;
        for (std::size_t a = 0; a < words.size(); ++a) {
            fields.add_row({variables.names[i], words[a], energy.fields[levels.first(i) + a]});
        }
        for (std::size_t j = i + 1; j < levels.width(); ++j) {
            const double* block = &energy.couplings[levels.place(levels.first(i), j)];
            for (std::size_t k = 0; norms.at(j, i) > 0.0 && k < words.size() * levels.count(j);
                 ++k) {
                couplings.add_row({variables.names[i], words[k / levels.count(j)],
                                   variables.names[j],
                                   variables.columns[j].words[k % levels.count(j)], block[k]});
            }
        }
    }
    HeatMap map{.values = norms, .names = variables.names, .label = "coupling norm"};
    map.values.diag().fill(arma::datum::nan);
    return {
        .tables = {{.table = std::move(couplings)}, {.name = "fields", .table = std::move(fields)}},
        .figures = {{.name = "couplings",
                     .title = "The model's couplings",
                     .caption = "Each cell is the size of all couplings between the levels of its "
                                "row's and its column's variable. These values serve to predict, "
                                "and are not tested: many of the faint ones are noise.",
                     .panels = {{.heat_map = std::move(map)}}}}};
}

class CouplingsOutput final : public Output {
public:
    static void describe(Spec<CouplingsOutput>& spec) {
        spec.summary("Writes the couplings as a named matrix: the precision in the file's units, "
                     "or J and the fields for -1/+1 variables. Those of categories are a list.");
        spec.param("max_variables", &CouplingsOutput::max_variables_, network::max_variables_help)
            .at_least(1);
        spec.needs<Couplings>().accepts(RowFeatures::all);
    }

    [[nodiscard]] Findings write(const RunView& run, Context& context) const override {
        if (run.fit.state->find<Potts>() != nullptr) {
            return findings_on_blocks(run.fit);
        }
        const Samples& train = run.fit.train();
        const auto& state = run.fit.state->as<Couplings>();
        const bool is_binary = run.fit.model->domain() == Domain::binary;
        Findings findings;
        if (is_binary) {
            findings.tables.push_back(
                {.name = "fields", .table = fields_table(state.fields(), train.variables().names)});
        }
        if (network::leaves_matrix_out("couplings", train.width(), max_variables_, context)) {
            return findings;
        }
        findings.figures.push_back(heat_map(run.fit));
        if (is_binary) {
            findings.tables.insert(
                findings.tables.begin(),
                NamedTable{.table = network::matrix_table(state.couplings(), train)});
            return findings;
        }
        if (train.units().transformed) {
            context.notice("The couplings are those of the transformed variables: the transform "
                           "is not linear, so they cannot be given in the file's units.");
        }
        findings.tables.push_back({.table = network::matrix_table(
                                       state.couplings() / network::pair_scales(train), train)});
        return findings;
    }

private:
    std::optional<std::size_t> max_variables_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::CouplingsOutput, "couplings");
