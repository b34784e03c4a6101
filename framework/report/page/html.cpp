#include "report/page/html.hpp"

#include "report/text.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

namespace ebmlab::host::report {
namespace {

constexpr std::string_view style = R"css(
body { margin: 0; background: #fff; color: #1d2327; font: 16px/1.55 system-ui, Arial, sans-serif; }
main { max-width: 960px; margin: 0 auto; padding: 2rem 1.25rem 4rem; overflow-wrap: break-word; }
h1 { font-size: 1.8rem; line-height: 1.2; margin: 0 0 .5rem; }
h2 { font-size: 1.25rem; margin: 2.6rem 0 1rem; padding-bottom: .25rem;
     border-bottom: 1px solid #d9dee2; break-after: avoid; }
p { margin: .5rem 0; }
a { color: #0063a0; }
code, pre { font: .88em/1.45 ui-monospace, "Liberation Mono", monospace; }
code { background: #1d232710; padding: .1em .3em; border-radius: 3px; }
pre { background: #f5f7f8; padding: 1rem; overflow-x: auto; }
ul { margin: .4rem 0; padding-left: 1.3rem; }
.quiet, figcaption, .caption { color: #4d5860; font-size: .92rem; }
.verdict, .warning { margin: 1rem 0; padding: .7rem 1.2rem; border-left: 4px solid; }
.verdict { background: #eef6fb; border-color: #0072b2; }
.verdict p:first-child { font-size: 1.1rem; }
.warning { background: #fff4e8; border-color: #d55e00; }
h3 { font-size: 1rem; margin: .5rem 0 0; }
figure, .listing { margin: 1.8rem 0; break-inside: avoid; }
figure img { display: block; max-width: 100%; height: auto; margin: 0 auto .5rem; }
b { color: #1d2327; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; margin: .6rem auto; font-size: .92rem;
        border-block: 1.5px solid #1d2327; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .75rem; text-align: left; }
th { border-bottom: 1px solid #1d2327; vertical-align: bottom; }
td.number { white-space: nowrap; }
.number { text-align: right; }
tbody tr:nth-child(even) { background: #f7f8f9; }
tbody tr.chosen { background: #eef6fb; font-weight: 600; }
dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: .3rem 1.2rem;
     font-size: .92rem; }
dt { font-weight: 600; }
dd { margin: 0; min-width: 0; }
.files { columns: 15rem; font-size: .92rem; }
details { margin: .6rem 0; }
summary { cursor: pointer; color: #0063a0; }
@media print { main { padding: 0; } details:not([open]) { display: none; } }
)css";

std::string base64(const std::string& bytes) {
    namespace iterators = boost::archive::iterators;
    using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    std::string text(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
    return text.append((3 - (bytes.size() % 3)) % 3, '=');
}

/// A relative path that cannot be read as a scheme, a query or a fragment.
std::string url_of(std::string_view path) {
    std::string url;
    for (const unsigned char byte : path) {
        if (std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '_' || byte == '-') {
            url += static_cast<char>(byte);
        } else {
            url += fmt::format("%{:02X}", byte);
        }
    }
    return url;
}

std::string prose_markup(std::string_view text) {
    std::string markup;
    while (true) {
        const std::size_t open = text.find('`');
        const std::size_t close = open == text.npos ? open : text.find('`', open + 1);
        if (close == text.npos) {
            return markup + escaped(text);
        }
        markup += fmt::format("{}<code>{}</code>", escaped(text.substr(0, open)),
                              escaped(text.substr(open + 1, close - open - 1)));
        text.remove_prefix(close + 1);
    }
}

std::string wrapped(std::string_view tag, std::string_view kind, std::string_view markup) {
    return fmt::format("<{0}{1}>{2}</{0}>\n", tag,
                       kind.empty() ? "" : fmt::format(" class=\"{}\"", kind), markup);
}

} // namespace

Html::Html(std::string_view title)
    : page_(fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
</head>
<body>
<main>
)",
                        escaped(title), style)) {}

void Html::element(const char* tag, std::string_view text, const char* kind) {
    page_ += wrapped(tag, kind, escaped(text));
}

void Html::prose(const char* tag, std::string_view text, const char* kind) {
    if (!text.empty()) {
        page_ += wrapped(tag, kind, prose_markup(text));
    }
}

void Html::link(std::string_view path) {
    page_ += fmt::format("<a href=\"{}\">{}</a>", url_of(path), escaped(path));
}

void Html::fold(std::string_view summary) {
    markup("<details>");
    element("summary", summary);
}

void Html::list(const std::vector<std::string>& items, const char* kind) {
    std::string markup;
    for (const std::string& item : items) {
        markup += wrapped("li", "", prose_markup(item));
    }
    page_ += items.empty() ? "" : wrapped("ul", kind, markup);
}

void Html::caption(const char* tag, std::string_view number, std::string_view title,
                   std::string_view text, std::string_view file) {
    page_ += fmt::format("<{} class=\"caption\"><b>{} {}</b> {} ", tag, number,
                         escaped(sentence(std::string(title))), prose_markup(text));
    if (!file.empty()) {
        link(file);
    }
    page_ += fmt::format("</{}>\n", tag);
}

void Html::listing(const Listing& listing) {
    markup("<div class=\"listing\">\n");
    caption("p", fmt::format("Table {}.", ++tables_), listing.title, listing.caption, listing.file);
    markup("<div class=\"scroll\"><table>\n<thead><tr>\n");
    for (const auto& [name, numeric] : listing.columns) {
        element("th", spaced(name), numeric ? "number" : "");
    }
    markup("</tr></thead>\n<tbody>\n");
    for (const Listing::Row& row : listing.rows) {
        page_ += row.chosen ? "<tr class=\"chosen\">" : "<tr>";
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            element("td", row.cells[column], listing.columns[column].numeric ? "number" : "");
        }
        markup("</tr>\n");
    }
    markup("</tbody></table></div>\n");
    prose("p", listing.footnote, "quiet");
    markup("</div>\n");
}

void Html::figure(const Figure& figure, const Drawing& drawing, std::string_view file) {
    if (drawing.svg.empty()) {
        element("p",
                fmt::format("The figure “{}” could not be drawn: {}", figure.title,
                            sentence(drawing.problem)),
                "warning");
        return;
    }
    page_ += fmt::format("<figure>\n<img alt=\"{}\" src=\"data:image/svg+xml;base64,{}\">\n",
                         escaped(figure.title), base64(drawing.svg));
    caption("figcaption", fmt::format("Figure {}.", ++figures_), figure.title, figure.caption,
            file);
    markup("</figure>\n");
}

std::string Html::finish() const {
    return page_ + "</main>\n</body>\n</html>\n";
}

} // namespace ebmlab::host::report
