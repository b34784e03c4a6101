#pragma once

#include "report/drawing/draw.hpp"
#include "report/page/listings.hpp"

namespace ebmlab::host::report {

/// One offline page without scripts. Every text is shown literally, except that in prose
/// `backticks` set off a name.
class Html {
public:
    explicit Html(std::string_view title);

    /// Adds markup as it is, so it takes literals only.
    template <std::size_t size> void markup(const char (&literal)[size]) { page_ += literal; }
    /// `<tag class="kind">text</tag>`.
    void element(const char* tag, std::string_view text, const char* kind = "");
    /// The same for prose.
    void prose(const char* tag, std::string_view text, const char* kind = "");
    void link(std::string_view path);
    /// Starts a folded part, which `</details>` ends.
    void fold(std::string_view summary);
    void list(const std::vector<std::string>& items, const char* kind = "");
    void listing(const Listing& listing);
    /// The drawing goes in as an image, because the ids inside gnuplot's files repeat.
    void figure(const Figure& figure, const Drawing& drawing, std::string_view file);

    [[nodiscard]] std::string finish() const;

private:
    void caption(const char* tag, std::string_view number, std::string_view title,
                 std::string_view text, std::string_view file);

    std::string page_;
    int figures_ = 0;
    int tables_ = 0;
};

} // namespace ebmlab::host::report
