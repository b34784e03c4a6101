#include "engine/screening.hpp"

#include "engine/admission.hpp"
#include "engine/mending.hpp"

#include <fmt/ranges.h>

namespace ebmlab::host {
namespace {

std::size_t count_missing(const Samples& samples) {
    return std::ranges::count_if(cells_of(samples), [](double cell) { return std::isnan(cell); });
}

std::optional<Mend> stated_codes(const Dataset& data) {
    if (!data.stated.missing_codes || data.stated.missing_codes->empty()) {
        return std::nullopt;
    }
    Mend mend;
    std::size_t cells = 0;
    for (const double code : *data.stated.missing_codes) {
        cells += std::ranges::count(data.samples->rows(data.samples->features()), code);
        for (std::size_t column = 0; column < data.samples->width(); ++column) {
            mend.replacements.push_back({.column = column, .value = code, .by = arma::datum::nan});
        }
    }
    mend.line = fmt::format("The codes {} were taken as gaps, as stated: {} cells.",
                            fmt::join(*data.stated.missing_codes, ", "), cells);
    return mend;
}

std::optional<Mend> inspect_with(const Configured& screen, const Dataset& data,
                                 const Registry& registry, Context& context) {
    const Samples& samples = *data.samples;
    try {
        require_accepted(screen, samples.features(), registry);
        const bool has_gaps = !samples.sampling().observed.empty();
        const arma::mat marked = has_gaps ? cells_of(samples) : arma::mat();
        return screen.as<Screen>().inspect(
            {.samples = samples,
             .rows = has_gaps ? marked : samples.rows(samples.features()),
             .stated = data.stated,
             .labels = data.labels},
            context);
    } catch (const Skipped& reason) {
        context.notice(fmt::format("`{}` was left out: {}.", screen.id, reason.what()));
        return std::nullopt;
    }
}

/// The rows in the columns `names`. Those that are not `needed` are gaps.
SharedSamples in_columns(const Samples& samples, const std::vector<std::string>& names,
                         const std::vector<std::string>& needed) {
    const std::vector<std::string>& present = samples.variables().names;
    const arma::mat& given = samples.rows(samples.features());
    arma::mat rows(given.n_rows, names.size());
    rows.fill(arma::datum::nan);
    Sampling sampling = samples.sampling();
    sampling.observed.zeros(given.n_rows, names.size());
    std::vector<std::size_t> places(names.size());
    const std::set<std::string_view> wanted(needed.begin(), needed.end());
    std::map<std::string_view, std::size_t> place_of;
    for (std::size_t place = 0; place < present.size(); ++place) {
        place_of.emplace(present[place], place);
    }
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (!wanted.contains(names[column])) {
            continue;
        }
        const auto found = place_of.find(names[column]);
        if (found == place_of.end()) {
            throw InputError(fmt::format("the rows to test on have no column `{}`, which the model "
                                         "was trained with; add it, or drop it from the training",
                                         names[column]));
        }
        places[column] = found->second;
        rows.col(column) = given.col(places[column]);
        const arma::uchar_mat& marks = samples.sampling().observed;
        for (std::size_t row = 0; row < rows.n_rows; ++row) {
            sampling.observed.at(row, column) = marks.empty() ? 1 : marks.at(row, places[column]);
        }
    }
    Variables variables = samples.variables().at(places);
    variables.names = names;
    return std::make_shared<const Samples>(std::move(variables), std::move(rows),
                                           std::move(sampling));
}

} // namespace

Screening Screening::run(Dataset& data, const std::vector<Configured>& screens,
                         const Registry& registry, Context& context) {
    Screening screening;
    if (!data.samples->has_rows()) {
        return screening;
    }
    if (std::optional<Mend> codes = stated_codes(data)) {
        context.notice(codes->line);
        screening.add(nullptr, std::move(*codes), data);
    }
    for (const Configured& screen : screens) {
        context.check_cancelled();
        std::optional<Mend> mend = inspect_with(screen, data, registry, context);
        if (!mend) {
            continue;
        }
        require_sound(*mend, data.samples->row_count(), data.samples->width());
        context.notice(
            fmt::format("{}; {} undoes this.", mend->line,
                        mend->undo.empty() ? "screens." + screen.id + "=null" : mend->undo));
        screening.add(&screen, std::move(*mend), data);
    }
    return screening;
}

void Screening::add(const Configured* screen, Mend mend, Dataset& data) {
    std::vector<std::string> input = data.samples->variables().names;
    carry_out(mend, data);
    if (mend.conversion || !mend.replacements.empty() || !mend.set_aside.empty()) {
        steps_.push_back({.screen = mend.conversion ? screen->key() : "",
                          .input = std::move(input),
                          .mend = {.line = std::move(mend.line),
                                   .replacements = std::move(mend.replacements),
                                   .set_aside = std::move(mend.set_aside),
                                   .conversion = mend.conversion}});
    }
}

bool Screening::converts() const {
    return std::ranges::any_of(steps_, [](const Step& step) { return !step.screen.empty(); });
}

bool Screening::mixes_columns() const {
    return std::ranges::any_of(steps_, [](const Step& step) {
        return step.mend.conversion && !step.mend.conversion->directions().empty();
    });
}

void Screening::tell_caveats(Context& context) const {
    for (const Step& step : steps_) {
        if (step.mend.conversion) {
            context.notice(step.mend.conversion->caveat());
        }
    }
}

Dataset Screening::apply(Dataset other, Context& context) const {
    if (!other.samples->has_rows()) {
        if (converts()) {
            throw InputError("the training rows were converted by a screen, and a covariance "
                             "cannot be; test on rows");
        }
        return other;
    }
    if (const std::optional<Mend> codes = stated_codes(other)) {
        context.notice(codes->line);
        carry_out(*codes, other);
    }
    if (steps_.empty()) {
        return other;
    }
    other.truth = {};
    other.samples = in_columns(*other.samples, steps_.front().input, needed({}).names);
    for (const Step& step : steps_) {
        const bool may_make_gaps = !step.mend.replacements.empty() && step.mend.set_aside.empty();
        const std::size_t missing = may_make_gaps ? count_missing(*other.samples) : 0;
        carry_out(step.mend, other);
        if (const std::size_t now = may_make_gaps ? count_missing(*other.samples) : 0;
            now > missing) {
            context.notice(fmt::format("Cells whose values were gaps in the training rows are gaps "
                                       "here too: {} in all.",
                                       now - missing));
        }
    }
    return other;
}

std::size_t Screening::first_reversible() const {
    std::size_t first = steps_.size();
    while (first > 0 && (!steps_[first - 1].mend.conversion ||
                         steps_[first - 1].mend.conversion->is_reversible())) {
        --first;
    }
    return first;
}

arma::mat Screening::invert(arma::mat rows, const Variables& screened,
                            const Variables& wanted) const {
    const std::vector<std::string>* names = &screened.names;
    for (std::size_t i = steps_.size(); i-- > first_reversible();) {
        names = &steps_[i].input;
        rows = take_back(steps_[i].mend, std::move(rows), names->size());
    }
    if (*names == wanted.names) {
        return rows;
    }
    arma::uvec places(wanted.names.size());
    for (std::size_t i = 0; i < places.n_elem; ++i) {
        places[i] = std::ranges::find(*names, wanted.names[i]) - names->begin();
    }
    return rows.cols(places);
}

Variables Screening::described(const std::vector<std::string>& names,
                               const Variables& screened) const {
    const bool keeps_values = std::ranges::all_of(steps_, [](const Step& step) {
        return !step.mend.conversion &&
               std::ranges::all_of(step.mend.replacements, [](const Mend::Replacement& each) {
                   return std::isnan(each.by);
               });
    });
    Variables variables = keeps_values ? screened : Variables{};
    variables.names = names;
    variables.columns.clear();
    for (std::size_t i = 0; keeps_values && !screened.columns.empty() && i < names.size(); ++i) {
        const std::size_t place =
            std::ranges::find(screened.names, names[i]) - screened.names.begin();
        variables.columns.push_back(place < screened.names.size() ? screened.columns[place]
                                                                  : Variables::Column{});
    }
    return variables;
}

Variables Screening::sampled(const Variables& screened) const {
    const std::size_t first = first_reversible();
    if (first == steps_.size()) {
        return screened;
    }
    std::vector<std::string> names = steps_[first].input;
    for (std::size_t i = first; i < steps_.size(); ++i) {
        for (const auto& [column, formula] : steps_[i].mend.set_aside) {
            if (formula.empty()) {
                std::erase(names, steps_[i].input[column]);
            }
        }
    }
    return described(names, screened);
}

Variables Screening::needed(const Variables& screened) const {
    if (steps_.empty()) {
        return screened;
    }
    std::vector<std::string> names = steps_.front().input;
    for (const Step& step : steps_) {
        if (step.mend.conversion) {
            break;
        }
        for (const Mend::SetAside& aside : step.mend.set_aside) {
            std::erase(names, step.input[aside.column]);
        }
    }
    return described(names, screened);
}

} // namespace ebmlab::host
