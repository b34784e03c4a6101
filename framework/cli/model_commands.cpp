// The commands that use a saved model.
#include "cli/console.hpp"
#include "cli/output_file.hpp"
#include "language/yaml_reader.hpp"
#include "pipeline/recipes.hpp"
#include "report/drawing/draw.hpp"
#include "store/csv.hpp"
#include "store/files.hpp"
#include "store/hdf5_archive.hpp"
#include "store/model_file.hpp"

#include <ebmlab/detail/table_of_rows.hpp>

namespace ebmlab::host {
namespace {

FittedModel open_model(const Arguments& arguments) {
    return open_session(arguments).open_model(read_model_file(model_path(arguments)));
}

ModelRequest request_of(const Arguments& arguments) {
    return {.seed = arguments.seed,
            .overrides = arguments.overrides,
            .temperature = arguments.temperature,
            .anyway = arguments.anyway};
}

/// Writes rows as they come: as FASTA for sequences, unless the file is to be a CSV.
class RowWriter {
public:
    RowWriter(Variables variables, const Arguments& arguments, WriteText write)
        : variables_(std::move(variables)), write_(std::move(write)),
          is_csv_(variables_.alphabet.empty() || arguments.output.ends_with(".csv")) {}

    void add(const arma::mat& rows) {
        // A cell of a table, with its text, is many times the size of a number.
        constexpr std::size_t cells = 1 << 16;
        const std::size_t slice = std::max<std::size_t>(cells / rows.n_cols, 8);
        for (std::size_t first = 0; first < rows.n_rows; first += slice) {
            const arma::mat part =
                rows.rows(first, std::min<std::size_t>(first + slice, rows.n_rows) - 1);
            write_(is_csv_ ? csv_of(part) : fasta_of(part));
            written_ += part.n_rows;
        }
    }

private:
    [[nodiscard]] std::string csv_of(const arma::mat& rows) const {
        const Table table = detail::table_of_rows(rows, variables_);
        return written_ == 0 ? to_csv(table) : to_csv_rows(table);
    }

    [[nodiscard]] std::string fasta_of(const arma::mat& rows) const {
        std::string text;
        for (std::size_t row = 0; row < rows.n_rows; ++row) {
            text += fmt::format(">sequence_{}\n", written_ + row + 1);
            for (std::size_t site = 0; site < rows.n_cols; ++site) {
                text += variables_.alphabet.at(static_cast<std::size_t>(rows.at(row, site)));
            }
            text += '\n';
        }
        return text;
    }

    Variables variables_;
    WriteText write_;
    bool is_csv_;
    std::size_t written_ = 0;
};

void write_picture(const Figure& figure, const std::filesystem::path& file) {
    const auto drawn = report::draw_figures({{.figure = &figure}});
    if (!drawn || !drawn->front().problem.empty()) {
        tell("warning: The heat map was not drawn: " +
             (drawn ? drawn->front().problem : "it needs gnuplot."));
        return;
    }
    write_file(file, drawn->front().svg);
    tell(fmt::format("Heat map: {}", file.string()));
}

/// The table of --table, or else the first.
const Table& chosen_table(const Findings& findings, const Arguments& arguments) {
    std::string names;
    for (const NamedTable& table : findings.tables) {
        if (arguments.table.empty() || table.name == arguments.table) {
            return table.table;
        }
        names += (names.empty() ? "" : ", ") + table.name;
    }
    throw InputError(
        fmt::format("`{}` has no table `{}`; it has: {}", arguments.name, arguments.table, names));
}

ForeignFile open_for_import(const std::string& file) {
    if (!std::filesystem::is_regular_file(file)) {
        throw InputError(fmt::format("{}: there is no such file", file));
    }
    try {
        return open_foreign_file(file);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: cannot import it: {}", file, error.what()));
    }
}

void write_hdf5_output(const Arguments& arguments, const std::vector<std::filesystem::path>& inputs,
                       const std::function<Archive()>& make) {
    if (arguments.output.empty() || arguments.output == "-") {
        throw InputError("an HDF5 file cannot go to standard output; name a file with -o");
    }
    output_place(arguments, inputs);
    const Archive archive = make();
    write_archive(output_place(arguments, inputs), archive);
}

} // namespace

int sample_command(const Arguments& arguments) {
    const FittedModel model = open_model(arguments);
    const Variables& variables = model.variables();
    // A letter, or a digit and a comma.
    const double bytes_per_cell = variables.alphabet.empty() ? 2.0 : 1.0;
    require_disk_space(arguments,
                       bytes_per_cell * static_cast<double>(arguments.count) *
                           static_cast<double>(variables.names.size()),
                       fmt::format("{} samples", arguments.count));
    stream_output(arguments, {model_path(arguments)}, [&](const WriteText& write) {
        RowWriter writer(variables, arguments, write);
        model.sample_in_blocks(arguments.count, request_of(arguments),
                               [&](const arma::mat& rows) { writer.add(rows); });
    });
    return status::done;
}

int impute_command(const Arguments& arguments) {
    stream_output(arguments, {model_path(arguments), arguments.data}, [&](const WriteText& write) {
        const FittedModel model = open_model(arguments);
        RowWriter(model.needed_variables(), arguments, write)
            .add(model.impute(arguments.data, request_of(arguments)));
    });
    return status::done;
}

int score_command(const Arguments& arguments) {
    const FittedModel model = open_model(arguments);
    const Table scores = arguments.each_row
                             ? model.score_rows(arguments.data, request_of(arguments))
                             : model.score(arguments.data, request_of(arguments));
    print(to_csv(scores));
    return status::done;
}

int inspect_command(const Arguments& arguments) {
    write_output(arguments, {model_path(arguments)}, [&] {
        const Findings findings = open_model(arguments).inspect(
            parse_argument(arguments.name, arguments.name), request_of(arguments));
        const Table& table = chosen_table(findings, arguments);
        for (const std::string& statement : findings.statements) {
            tell(statement);
        }
        return to_csv(table);
    });
    return status::done;
}

int mutations_command(const Arguments& arguments) {
    namespace fs = std::filesystem;
    const std::vector<fs::path> inputs{model_path(arguments), arguments.data, arguments.list};
    Arguments picture = arguments;
    if (picture.plot.empty() && !arguments.output.empty() && arguments.output != "-") {
        picture.plot = fs::path(arguments.output).replace_extension(".svg").string();
    }
    picture.output = picture.plot;
    if (!picture.output.empty() && picture.output == arguments.output) {
        throw InputError(picture.output + ": the table and the heat map cannot share a file; give "
                                          "-o a name that ends in .csv");
    }
    if (!picture.output.empty()) {
        output_place(picture, inputs);
    }
    const Position place = parse_argument("", "ebmlab mutations").position;
    Value output = Value::of_map(place);
    output.set("use", Value::of_text(installed_default("mutations").text, place));
    output.set("wild_type", Value::of_text(arguments.data, place));
    if (!arguments.list.empty()) {
        output.set("list", Value::of_text(arguments.list, place));
    }
    Findings findings;
    write_output(arguments, inputs, [&] {
        findings = open_model(arguments).inspect(output, request_of(arguments));
        return to_csv(findings.tables.front().table);
    });
    if (!picture.output.empty() && !findings.figures.empty()) {
        write_picture(findings.figures.front(), output_place(picture, inputs));
    }
    return status::done;
}

int import_command(const Arguments& arguments) {
    write_hdf5_output(arguments, {arguments.subject, arguments.data}, [&] {
        const ImportRequest request{.name = arguments.subject,
                                    .checkpoint = arguments.checkpoint,
                                    .columns = arguments.data,
                                    .overrides = arguments.overrides};
        const ForeignFile file = open_for_import(arguments.subject);
        return open_session(arguments).import_model(file, request).archive();
    });
    return status::done;
}

int export_command(const Arguments& arguments) {
    write_hdf5_output(arguments, {model_path(arguments)},
                      [&] { return open_model(arguments).exported(); });
    return status::done;
}

} // namespace ebmlab::host
