#include "common/input/advice.hpp"
#include "common/input/cells.hpp"
#include "common/input/quoting.hpp"
#include "common/input/square.hpp"
#include "common/input/truth_file.hpp"
#include "common/input/values.hpp"

#include <fmt/format.h>
#include <numeric>

namespace {

using namespace ebmlab;
using namespace ebmlab::input;

enum class Order : std::uint8_t { independent, time };
enum class Separator : std::uint8_t { automatic, comma, semicolon, tab, space, bar, none };
enum class Decimal : std::uint8_t { automatic, point, comma };

class FileSource final : public Source {
public:
    static void describe(Spec<FileSource>& spec) {
        spec.summary("Reads samples, one per row, from a file in any format that a reader knows.");
        spec.param("path", &FileSource::path_, "The file, gzipped or not; `-` is standard input.")
            .required();
        spec.param("truth", &FileSource::truth_,
                   "A file with the true couplings as a matrix, or the true edges as pairs.");
        spec.param("center", &FileSource::center_,
                   "Estimate the mean; false when it is known to be zero.");
        spec.param("columns", &FileSource::columns_,
                   "The columns to use, in this order: names, positions from 1, or ranges such as "
                   "3-10. Empty takes all but the leading labels.");
        spec.param("drop", &FileSource::drop_, "Columns to leave out, written as in `columns`.");
        spec.param("rows", &FileSource::rows_,
                   "The first and the last row to use, counting rows of data from 1.")
            .at_least(1);
        spec.param("transpose", &FileSource::transpose_,
                   "The file has one sample per column. Other parameters see the turned table.");
        spec.choice("missing", &FileSource::missing_, {"error", "drop_rows", "mean"},
                    "Refuse a missing cell, leave its row out, or fill it with the training mean.");
        spec.choice("order", &FileSource::order_, {"independent", "time"},
                    "With `time`, folds are contiguous blocks and tests use the last rows.");
        spec.param("groups", &FileSource::groups_,
                   "Rows that splits keep together: the name of a column that tells the groups, or "
                   "the length of each block of rows.")
            .at_least(1);
        spec.param("effective_samples", &FileSource::effective_samples_,
                   "How many independent samples the rows are worth; it replaces M in formulas.")
            .above(1);
        spec.param("covariance_of", &FileSource::covariance_of_,
                   "The file holds a covariance or correlation matrix of this many samples.")
            .at_least(2);
        spec.param("array", &FileSource::array_, "Which array to read from a file with several.");
        spec.param("header", &FileSource::header_,
                   "Whether a text table starts with names; judged from the content if absent.");
        spec.choice(
            "separator", &FileSource::separator_,
            {"auto", "comma", "semicolon", "tab", "space", "bar", "none"},
            "What stands between the cells of a text table; `none` is for lines of digits.");
        spec.choice("decimal", &FileSource::decimal_, {"auto", "point", "comma"},
                    "The decimal mark of a text table.");
        spec.param("skip", &FileSource::skip_, "Lines to pass over at the top of a text file.");
    }

    void validate() const override {
        if (!rows_.empty() && (rows_.size() != 2 || rows_[0] > rows_[1])) {
            throw InputError("`rows` takes the first and the last row, as in [1, 600]");
        }
        if (covariance_of_ && (!rows_.empty() || groups_)) {
            throw InputError("a covariance has no rows to choose or to group; remove `rows` and "
                             "`groups`, or `covariance_of`");
        }
        if (truth_ == "-") {
            throw InputError("`truth` must be a file, not standard input");
        }
    }

    void refine(Traits& traits) const override {
        if (!truth_) {
            return;
        }
        traits.provides<TrueEdges>();
        if (truth_is_matrix()) {
            traits.provides<TrueCouplings>();
            if (!center_) {
                traits.provides<Population>();
            }
        }
    }

    [[nodiscard]] bool varies_by_repeat() const override { return false; }

    [[nodiscard]] Dataset load(Context& context) const override {
        Dataset dataset;
        Sheet sheet = read_sheet(dataset, context);
        const std::vector<std::size_t> columns = choose_columns(sheet, context);
        dataset.samples = covariance_of_ ? take_covariance(sheet, columns, context)
                                         : take_rows(sheet, columns, context);
        if (truth_) {
            add_truth(sheet, dataset, context);
        }
        return dataset;
    }

private:
    [[nodiscard]] bool truth_is_matrix() const {
        try {
            return !is_edge_list(load_document(*truth_, nullptr));
        } catch (const InputError&) {
            // load() reports the unreadable file, which says more than a mismatch of plugins would.
            return true;
        }
    }

    [[nodiscard]] Sheet read_sheet(Dataset& dataset, Context& context) const {
        constexpr std::array<std::optional<char>, 7> separators{std::nullopt, ',', ';', '\t',
                                                                ' ',          '|', '\0'};
        constexpr std::array<std::optional<char>, 3> decimals{std::nullopt, '.', ','};
        const ReadOptions options{.array = array_.value_or(""),
                                  .separator = separators.at(static_cast<std::size_t>(separator_)),
                                  .decimal = decimals.at(static_cast<std::size_t>(decimal_)),
                                  .header = header_,
                                  .skipped_lines = skip_};
        const Document document = load_document(path_, &context);
        dataset.inputs.push_back(document.record);
        return {document.name, read_grid(document, options, context), transpose_, context};
    }

    [[nodiscard]] std::optional<std::size_t> group_column(const Sheet& sheet) const {
        const std::string* name = groups_ ? std::get_if<std::string>(&*groups_) : nullptr;
        return name != nullptr ? std::optional(sheet.find(*name, "groups").front()) : std::nullopt;
    }

    [[nodiscard]] std::vector<std::size_t> choose_columns(const Sheet& sheet,
                                                          Context& context) const {
        std::vector<bool> taken(sheet.names().size());
        for (const std::string& wanted : drop_) {
            for (const std::size_t column : sheet.find(wanted, "drop")) {
                taken[column] = true;
            }
        }
        if (const auto column = group_column(sheet)) {
            taken[*column] = true;
        }
        std::vector<std::size_t> columns;
        for (const std::string& wanted : columns_) {
            for (const std::size_t column : sheet.find(wanted, "columns")) {
                if (!taken[column]) {
                    columns.push_back(column);
                    taken[column] = true;
                }
            }
        }
        for (std::size_t column = 0; columns_.empty() && column < taken.size(); ++column) {
            if (!taken[column] && column >= sheet.label_count()) {
                columns.push_back(column);
            } else if (!taken[column]) {
                context.notice(fmt::format(
                    "Column {} of {} ({}, starting with {}) labels the rows and was set aside.",
                    column + 1, sheet.file(), shown(sheet.names()[column]),
                    shown(sheet.text(0, column))));
            }
        }
        if (columns.empty()) {
            throw InputError(sheet.file() + ": no column is left; drop fewer with data.drop");
        }
        const auto width = static_cast<double>(columns.size());
        context.require_memory(
            3.0 * sizeof(double) * width * width,
            fmt::format("{}, with N x N matrices for M = {} samples of N = {} variables{},",
                        sheet.file(), sheet.height(), columns.size(),
                        columns.size() > sheet.height()
                            ? " (if its columns are the samples, set data.transpose=true)"
                            : ""));
        return columns;
    }

    [[nodiscard]] std::vector<std::size_t> choose_rows(const Sheet& sheet) const {
        const std::size_t first = rows_.empty() ? 1 : rows_[0];
        const std::size_t last = rows_.empty() ? sheet.height() : rows_[1];
        if (last > sheet.height()) {
            throw InputError(fmt::format("{}: data.rows ends at {}, and the file has {} rows of "
                                         "data; choose rows within them",
                                         sheet.file(), last, sheet.height()));
        }
        for (std::size_t column = 0; column < std::max<std::size_t>(sheet.label_count(), 1);
             ++column) {
            if (const std::string_view label = sheet.grid().word(last - 1, column);
                is_summary_label(label)) {
                throw InputError(fmt::format("{}: the row {} sums up the others and is no sample; "
                                             "leave it out with data.rows=[{},{}], or rename it",
                                             sheet.place(last - 1, column), shown(label), first,
                                             last - 1));
            }
        }
        std::vector<std::size_t> rows(last - first + 1);
        std::iota(rows.begin(), rows.end(), first - 1);
        return rows;
    }

    [[nodiscard]] arma::uvec groups_of(const Sheet& sheet,
                                       const std::vector<std::size_t>& rows) const {
        arma::uvec groups(groups_ ? rows.size() : 0);
        const std::optional<std::size_t> column = group_column(sheet);
        std::map<std::string, std::size_t> ids;
        for (std::size_t i = 0; i < groups.n_elem; ++i) {
            if (!column) {
                groups[i] = (rows[i] - (rows_.empty() ? 0 : rows_[0] - 1)) /
                            std::get<std::size_t>(*groups_);
                continue;
            }
            const std::string label = sheet.text(rows[i], *column);
            if (label.empty()) {
                throw InputError(sheet.place(rows[i], *column) +
                                 ": this row's group is missing; give every row one");
            }
            groups[i] = ids.try_emplace(label, ids.size()).first->second;
        }
        return groups;
    }

    [[nodiscard]] Sampling sampling_of(const Sheet& sheet, std::size_t count,
                                       arma::uvec groups) const {
        const auto samples = static_cast<double>(count);
        if (effective_samples_ > samples) {
            throw InputError(fmt::format("{}: data.effective_samples is {}, and there are only {} "
                                         "samples; give at most that many",
                                         sheet.file(), *effective_samples_, count));
        }
        return {.center = center_,
                .time_ordered = order_ == Order::time,
                .groups = std::move(groups),
                .effective_fraction = effective_samples_.value_or(samples) / samples};
    }

    [[nodiscard]] SharedSamples take_rows(Sheet& sheet, const std::vector<std::size_t>& columns,
                                          Context& context) const {
        Selection selection{.rows = choose_rows(sheet), .columns = columns};
        check_cells(sheet, selection, missing_, context);
        if (selection.rows.size() < 2) {
            throw InputError(sheet.place(selection.rows[0], columns[0]) +
                             ": there is one sample only, and at least two are needed; if each "
                             "column is a sample, set data.transpose=true");
        }
        Sampling sampling =
            sampling_of(sheet, selection.rows.size(), groups_of(sheet, selection.rows));
        Values values = take_values(sheet, selection, context);
        auto samples = std::make_shared<const Samples>(std::move(values.variables),
                                                       std::move(values.rows), std::move(sampling));
        advise(sheet.file(), *samples, context);
        return samples;
    }

    [[nodiscard]] SharedSamples take_covariance(const Sheet& sheet,
                                                const std::vector<std::size_t>& columns,
                                                Context& context) const {
        const arma::mat matrix = symmetric_matrix(sheet, "a covariance");
        Variables variables;
        variables.why_not_binary = sheet.file() + ": the file holds a covariance, not rows";
        arma::uvec chosen(columns.size());
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i] < sheet.label_count()) {
                throw InputError(sheet.place(0, columns[i]) +
                                 ": this column holds labels; take it out of data.columns");
            }
            chosen[i] = columns[i] - sheet.label_count();
            variables.names.push_back(sheet.names()[columns[i]]);
        }
        auto moments = Moments::of_covariance(
            arma::zeros(chosen.n_elem),
            checked_covariance(matrix(chosen, chosen), sheet.file(), context));
        return std::make_shared<const Samples>(std::move(variables), std::move(moments),
                                               static_cast<double>(*covariance_of_),
                                               sampling_of(sheet, *covariance_of_, {}));
    }

    void add_truth(const Sheet& sheet, Dataset& dataset, Context& context) const {
        const Document document = load_document(*truth_, &context);
        dataset.inputs.push_back(document.record);
        const Variables& variables = dataset.samples->variables();
        const std::vector<std::string> all(sheet.names().begin() +
                                               static_cast<std::ptrdiff_t>(sheet.label_count()),
                                           sheet.names().end());
        dataset.truth = read_truth(document, all, variables.names, context);
        if (center_ || !dataset.truth.couplings) {
            return;
        }
        // A precision and a mean of zero are the whole Gaussian law.
        arma::mat covariance;
        if (!arma::inv_sympd(covariance, *dataset.truth.couplings)) {
            throw InputError(document.name + ": with data.center=false the truth is taken as a "
                                             "precision, but it is not positive definite; correct "
                                             "it, or set data.center=true");
        }
        dataset.truth.population = std::make_shared<const Samples>(
            variables, Moments::of_covariance(arma::zeros(covariance.n_rows), covariance),
            arma::datum::inf, Sampling{.center = false, .groups = {}});
    }

    std::filesystem::path path_;
    std::optional<std::filesystem::path> truth_;
    bool center_ = true;
    std::vector<std::string> columns_;
    std::vector<std::string> drop_;
    std::vector<std::size_t> rows_;
    bool transpose_ = false;
    Missing missing_ = Missing::error;
    Order order_ = Order::independent;
    std::optional<std::variant<std::size_t, std::string>> groups_;
    std::optional<double> effective_samples_;
    std::optional<std::size_t> covariance_of_;
    std::optional<std::string> array_;
    std::optional<bool> header_;
    Separator separator_ = Separator::automatic;
    Decimal decimal_ = Decimal::automatic;
    std::size_t skip_ = 0;
};

} // namespace

EBMLAB_PLUGIN(FileSource, "file");
