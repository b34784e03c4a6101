#include "common/network/matrix_table.hpp"

#include <ebmlab/capabilities/couplings.hpp>
#include <ebmlab/output.hpp>

namespace ebmlab {
namespace {

class CovarianceOutput final : public Output {
public:
    static void describe(Spec<CovarianceOutput>& spec) {
        spec.summary("Writes the model's covariance as a named matrix, in the file's units, or "
                     "those of -1/+1 variables for a binary model.");
        spec.param("max_variables", &CovarianceOutput::max_variables_, network::max_variables_help)
            .at_least(1);
        spec.needs<ModelMoments>();
    }

    [[nodiscard]] Findings write(const RunView& run, Context& context) const override {
        const Samples& train = run.fit.train();
        if (network::leaves_matrix_out("covariance", train.width(), max_variables_, context)) {
            return {};
        }
        arma::mat covariance = run.fit.state->as<ModelMoments>().moments()->covariance();
        if (run.fit.model->domain() == Domain::real) {
            covariance %= network::pair_scales(train);
        }
        Findings findings;
        findings.tables.push_back({.table = network::matrix_table(covariance, train)});
        return findings;
    }

private:
    std::optional<std::size_t> max_variables_;
};

} // namespace
} // namespace ebmlab

EBMLAB_PLUGIN(ebmlab::CovarianceOutput, "covariance");
