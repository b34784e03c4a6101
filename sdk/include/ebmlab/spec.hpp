#pragma once

#include <ebmlab/parameter.hpp>
#include <ebmlab/stamp.hpp>

#include <deque>

namespace ebmlab {

/// All that a plugin declares. Validation, `ebmlab plugins` and the resolved pipeline come from it.
struct Description : Traits {
    /// One sentence.
    void summary(std::string text) { summary_text = std::move(text); }
    /// A published source of the method.
    void cite(std::string reference) { references.push_back(std::move(reference)); }

    // The rest is for the host to read.
    std::string name;
    Kind kind = Kind::source;
    std::string summary_text;
    std::vector<std::string> references;
    std::deque<Parameter> parameters;
    std::function<std::unique_ptr<Plugin>()> create;
};

/// What `static void describe(Spec<P>&)` fills in. A member's initial value is its default.
template <class P> class Spec : public Description {
public:
    /// A member may be bool, std::size_t, double, std::string, std::filesystem::path, a std::vector
    /// of std::size_t, double or std::string, a std::optional or std::variant of these, or Use<K>.
    template <class T, class Owner>
    Parameter& param(const std::string& key, T Owner::* member, const std::string& help) {
        Parameter& parameter = add(key, help, detail::Binding<T>::store(P{}.*member));
        detail::Binding<T>::declare(parameter);
        parameter.assign = [member](Plugin& plugin, const detail::ParameterValue& value) {
            static_cast<P&>(plugin).*member = detail::Binding<T>::load(value);
        };
        return parameter;
    }

    /// An enumeration, with one word per enumerator in the order of their declaration.
    template <class E, class Owner>
        requires std::is_enum_v<E>
    Parameter& choice(const std::string& key, E Owner::* member,
                      const std::vector<std::string>& words, const std::string& help) {
        Parameter& parameter = add(key, help, words.at(static_cast<std::size_t>(P{}.*member)));
        parameter.forms = {detail::Form::text};
        parameter.assign = [member, words](Plugin& plugin, const detail::ParameterValue& value) {
            const auto word = std::find(words.begin(), words.end(), std::get<std::string>(value));
            static_cast<P&>(plugin).*member = static_cast<E>(word - words.begin());
        };
        return parameter.one_of(words);
    }

private:
    Parameter& add(const std::string& key, const std::string& help,
                   detail::ParameterValue initial) {
        Parameter& parameter = parameters.emplace_back();
        parameter.name = key;
        parameter.help = help;
        parameter.default_value = std::move(initial);
        return parameter;
    }
};

namespace detail {

template <class P> Description describe_plugin(const char* name) {
    Spec<P> spec;
    spec.name = name;
    spec.kind = P::kind;
    spec.create = [] { return std::make_unique<P>(); };
    P::describe(spec);
    return std::move(static_cast<Description&>(spec));
}

} // namespace detail
} // namespace ebmlab

/// Makes this library the plugin `name`. Write it once, outside any namespace.
#define EBMLAB_PLUGIN(Type, name)                                                                  \
    [[gnu::used, gnu::retain, gnu::section(".ebmlab_stamp")]]                                      \
    static const ebmlab::detail::Stamp ebmlab_stamp{};                                             \
    extern "C" [[gnu::visibility("default")]] void ebmlab_describe(ebmlab::Description& out) {     \
        out = ebmlab::detail::describe_plugin<Type>(name);                                         \
    }                                                                                              \
    static_assert(true)
