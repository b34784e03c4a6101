#pragma once

#include <ebmlab/fit.hpp>
#include <ebmlab/metric.hpp>
#include <ebmlab/table.hpp>

#include <filesystem>

// Tests and benchmarks reach plugins as the host does: by name, from their shared libraries.
namespace ebmlab::test {

/// A configured plugin, written as in a pipeline: `rie` or `{use: l2, lambda: 0.1}`.
std::shared_ptr<const Plugin> make_plugin(Kind kind, std::string_view yaml);

template <class K> std::shared_ptr<const K> make(std::string_view yaml) {
    return std::static_pointer_cast<const K>(make_plugin(K::kind, yaml));
}

/// The host's context, with what was said kept for inspection.
class TestContext final : public Context {
public:
    explicit TestContext(std::uint64_t seed = 1, std::size_t threads = 1);

    [[nodiscard]] Random random(std::string_view role) const override;
    [[nodiscard]] Random repeat_random(std::string_view role) const override;
    [[nodiscard]] std::vector<Split> folds(const Samples& samples,
                                           std::size_t count) const override;
    void parallel_for(std::size_t count,
                      const std::function<void(std::size_t)>& task) const override;
    void check_cancelled() const override {}
    void require_memory(double bytes, std::string_view what) const override;
    void notice(std::string text) override;
    void warn(std::string text) override;
    [[nodiscard]] std::vector<std::shared_ptr<const Plugin>> plugins(Kind kind) const override;

    /// Whether a notice or a warning contains `text`.
    [[nodiscard]] bool said(std::string_view text) const;

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
};

/// Rows with variables x1, x2 and so on. Binary rows are -1 and +1.
SharedSamples samples_of(arma::mat rows, bool center = true, Domain domain = Domain::real);

/// Every checkpoint of `{correctors: [...], model: ..., trainer: ...}` on `train`, in order.
/// The fits are tested on `test`, or without it on the truth's population. Traits are not checked.
std::vector<Fit> checkpoints(std::string_view estimator, const SharedSamples& train,
                             const Truth& truth = {}, const SharedSamples& test = nullptr);

/// The first value of a metric, written as in a pipeline.
double measure(std::string_view metric, const Fit& fit);

/// A folder that is removed with this object.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Writes a file in the folder, and returns its path.
    std::string write(const std::string& name, std::string_view bytes) const;
    /// Writes rows as CSV under the header x1, x2 and so on, and returns the path.
    std::string write_rows(const std::string& name, const arma::mat& rows) const;

private:
    std::filesystem::path path_;
};

/// What the program did. It ran in `work`, which lives as long as this object.
struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
    std::shared_ptr<TempFolder> work;

    /// A path inside the result folder, `out`.
    [[nodiscard]] std::filesystem::path file(const std::string& name) const;
    /// A CSV file of the result folder, such as `results` or `plain/edges`.
    [[nodiscard]] Table table(const std::string& stem) const;
    /// The values of a metric in results.csv, over all repeats, points and indices.
    [[nodiscard]] arma::vec values(const std::string& estimator, const std::string& metric) const;
};

/// Runs `ebmlab ARGUMENTS...` in a new folder. Pass `-o out` to read results from the outcome.
Outcome ebmlab_command(const std::vector<std::string>& arguments);
/// Runs `ebmlab run PIPELINE -o out ARGUMENTS...` on the text of a pipeline.
Outcome run_pipeline(std::string_view yaml, const std::vector<std::string>& arguments = {});

/// A path in the source tree, such as `pipelines/examples/x.yaml` or `tests/reference/y.csv`.
std::string source_path(const std::string& relative);
std::string read_text(const std::filesystem::path& path);

/// A headerless CSV file of tests/reference.
arma::mat reference_matrix(const std::string& file);
/// The entry of a JSON file of tests/reference under a chain of keys: a number as 1 x 1, a list as
/// a column, and a list of lists row by row.
arma::mat reference_values(const std::string& file, const std::vector<std::string>& keys);

/// The largest |actual - expected| / max(1, |expected|). Infinite for NaN or another shape.
double deviation(const arma::mat& actual, const arma::mat& expected);

} // namespace ebmlab::test
