// Built on yaml-cpp's events: its own tree accepts duplicate keys, ignores `<<` and shares anchors.
#include "language/yaml_reader.hpp"

#include <ebmlab/error.hpp>

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace ebmlab::host {
namespace {

constexpr std::size_t max_bytes = 1'000'000;
constexpr std::size_t max_values = 200'000;
constexpr std::size_t max_depth = 64;
constexpr std::size_t max_expanded_bytes = 16 * max_bytes;

[[noreturn]] void refuse(const Position& position, std::string_view message) {
    throw InputError(fmt::format("{}: {}", position.str(), message));
}

class TreeBuilder final : public YAML::EventHandler {
public:
    explicit TreeBuilder(Origin origin)
        : origin_(std::make_shared<const Origin>(std::move(origin))) {}

    [[nodiscard]] Position at(const YAML::Mark& mark) const {
        return {.origin = origin_, .line = mark.line + 1, .column = mark.column + 1};
    }
    Value take() { return std::move(root_); }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (std::exchange(started_, true)) {
            refuse(at(mark), "a second YAML document, or stray text, starts here; keep only one");
        }
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        add({.position = at(mark)}, anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto target = anchors_.find(anchor);
        if (target == anchors_.end()) {
            refuse(at(mark), "this alias is inside the anchor that it names; remove the cycle");
        }
        spend(target->second, open_.size(), at(mark));
        add(target->second, YAML::NullAnchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        add({.type = Value::Type::scalar,
             .position = at(mark),
             .text = text,
             .quoted = tag == "!" || tag.ends_with(":str")},
            anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Value::Type::list, mark, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Value::Type::map, mark, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Open {
        Value value;
        YAML::anchor_t anchor;
    };

    /// Charges a value, and all inside it, to the budget.
    void spend(const Value& value, std::size_t depth, const Position& position) {
        bytes_ += value.text.size();
        if (++values_ > max_values || bytes_ > max_expanded_bytes) {
            refuse(position, fmt::format("the pipeline grows past {} values or {} bytes here; "
                                         "use fewer anchors, or {{log: [from, to, count]}} lists",
                                         max_values, max_expanded_bytes));
        }
        if (depth > max_depth) {
            refuse(position, fmt::format("values nest more than {} deep; flatten them", max_depth));
        }
        for (const Value& item : value.items) {
            spend(item, depth + 1, position);
        }
        for (const Value::Entry& entry : value.entries) {
            bytes_ += entry.key.size();
            spend(entry.value, depth + 1, position);
        }
    }

    void open(Value::Type type, const YAML::Mark& mark, YAML::anchor_t anchor) {
        open_.push_back({.value = {.type = type, .position = at(mark)}, .anchor = anchor});
        spend(open_.back().value, open_.size(), at(mark));
    }

    void close() {
        Open finished = std::move(open_.back());
        open_.pop_back();
        if (finished.value.is_map()) {
            pair_up(finished.value);
        }
        add(std::move(finished.value), finished.anchor);
    }

    void add(Value value, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            spend(value, 0, value.position);
            anchors_[anchor] = value;
        } else if (value.is_scalar() || value.is_null()) {
            spend(value, 0, value.position);
        }
        if (open_.empty()) {
            root_ = std::move(value);
        } else {
            open_.back().value.items.push_back(std::move(value));
        }
    }

    /// An open map holds its keys and values in turn as items.
    static void pair_up(Value& map) {
        std::vector<Value> items = std::exchange(map.items, {});
        std::map<std::string, int> lines;
        std::vector<Value> bases;
        for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
            const Value& key = items[i];
            Value& value = items[i + 1];
            if (!key.is_scalar()) {
                refuse(key.position, "a key must be a word; put it in quotes");
            }
            if (const auto [first, is_new] = lines.emplace(key.text, key.position.line); !is_new) {
                refuse(key.position, fmt::format("the key `{}` is already on line {}; keep one",
                                                 key.text, first->second));
            }
            if (key.text == "<<" && !key.quoted) {
                bases = value.is_list() ? value.items : std::vector{value};
                continue;
            }
            if (value.is_null()) {
                value.position = key.position;
            }
            map.entries.push_back(
                {.key = key.text, .position = key.position, .value = std::move(value)});
        }
        for (const Value& base : bases) {
            if (!base.is_map()) {
                refuse(base.position, "`<<` merges maps; give it the alias of a map");
            }
            for (const Value::Entry& entry : base.entries) {
                if (lines.emplace(entry.key, entry.position.line).second) {
                    map.entries.push_back(entry);
                }
            }
        }
    }

    std::shared_ptr<const Origin> origin_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Value> anchors_;
    Value root_;
    std::size_t values_ = 0;
    std::size_t bytes_ = 0;
    bool started_ = false;
};

void refuse_tabs(std::string_view text, const TreeBuilder& builder) {
    YAML::Mark mark;
    for (std::size_t start = 0; start < text.size(); ++mark.line) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        const std::size_t content = line.find_first_not_of(" \t\r");
        if (content != std::string_view::npos && line[content] != '#' &&
            line.find('\t') < content) {
            mark.column = static_cast<int>(line.find('\t'));
            refuse(builder.at(mark), "this line is indented with a tab; YAML needs spaces");
        }
        start = end + 1;
    }
}

/// yaml-cpp lets an unclosed quote run to the end of the text, and so swallow this marker.
constexpr std::string_view end_marker = "#end-of-the-pipeline";

void refuse_open_quote(const Value& value) {
    if (value.text.find(end_marker) != std::string::npos) {
        refuse(value.position, "this quote is never closed; close it");
    }
    if (!value.items.empty()) {
        refuse_open_quote(value.items.back());
    }
    for (const Value::Entry& entry : value.entries) {
        refuse_open_quote(Value::of_text(entry.key, entry.position));
        refuse_open_quote(entry.value);
    }
}

} // namespace

Value parse_yaml(std::string_view text, Origin origin) {
    TreeBuilder builder(std::move(origin));
    if (text.size() > max_bytes) {
        refuse(builder.at({}), fmt::format("a pipeline may have up to {} bytes; is this a data "
                                           "file? `ebmlab fit` takes those",
                                           max_bytes));
    }
    refuse_tabs(text, builder);
    // In UTF-16, which yaml-cpp also reads, an 8-bit marker would be garbage.
    const bool is_wide = text.find('\0') != std::string_view::npos;
    std::istringstream stream(is_wide ? std::string(text)
                                      : fmt::format("{}\n{}\n", text, end_marker));
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        refuse(builder.at(error.mark),
               fmt::format("not valid YAML ({}); check the indentation, brackets and quotes up to "
                           "here",
                           error.msg));
    }
    Value root = builder.take();
    refuse_open_quote(root);
    if (!root.position.origin) {
        root.position = builder.at({});
    }
    return root;
}

Value read_yaml(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string text(max_bytes + 1, '\0');
    stream.read(text.data(), static_cast<std::streamsize>(text.size()));
    if (!stream.is_open() || stream.bad()) {
        throw InputError(fmt::format("{}: cannot read the pipeline ({}); check the path",
                                     file.string(), std::strerror(errno)));
    }
    text.resize(static_cast<std::size_t>(stream.gcount()));
    return parse_yaml(
        text, {.name = file.string(), .directory = std::filesystem::absolute(file).parent_path()});
}

Value parse_argument(std::string_view text, const std::string& name) {
    return parse_yaml(
        text, {.name = name, .directory = std::filesystem::current_path(), .is_file = false});
}

} // namespace ebmlab::host
