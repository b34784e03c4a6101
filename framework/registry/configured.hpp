#pragma once

#include "language/diagnostics.hpp"
#include "registry/registry.hpp"

namespace ebmlab::host {

/// A plugin with its parameters set.
struct Configured {
    /// Null when its entry had errors.
    std::shared_ptr<const Plugin> plugin;
    const Description* description = nullptr;
    Traits traits;
    /// Its `id`, by default its name.
    std::string id;
    Position position;
    /// Its entry with every default filled in, and absolute paths.
    Value resolved;
    /// The plugins among its parameters.
    std::vector<Configured> parts;
    /// Metrics: `at: kept`.
    bool kept_only = false;

    template <class K> [[nodiscard]] const K& as() const { return static_cast<const K&>(*plugin); }
    template <class K> [[nodiscard]] std::shared_ptr<const K> share() const {
        return std::static_pointer_cast<const K>(plugin);
    }
    template <class C> [[nodiscard]] bool provides() const {
        return traits.provided.contains(std::string(C::capability.id));
    }
    /// Whether it, or a part of it, needs this capability and would take no other in its place.
    [[nodiscard]] bool needs(const Capability& capability) const;
    /// Equal for equal plugins with equal parameters.
    [[nodiscard]] std::string key() const { return to_inline_yaml(resolved); }
};

/// Makes plugins from the entries of a pipeline: a bare name, or `{use: name, parameters...}`.
class Configurer {
public:
    Configurer(const Registry& registry, Diagnostics& diagnostics)
        : registry_(registry), diagnostics_(diagnostics) {}

    /// An entry without `use` configures `default_name`.
    Configured configure(const Value& entry, Kind kind, const std::string& default_name = {});
    /// The list under `key`, which is rewritten in its resolved form. Ids must differ.
    std::vector<Configured> configure_list(Value& map, const std::string& key, Kind kind);

    /// The absolute path, for a path that is no plugin's parameter.
    std::string read_path(const Value& value);
    /// Makes absolute each scalar in `value` that this object has read as a path.
    void resolve_paths(Value& value) const;

private:
    const Description* look_up(const Value& name, Kind kind);
    void read_host_keys(const Value& entry, Configured& configured);
    void set_parameter(const Parameter& parameter, const Value& entry, Plugin& plugin,
                       Configured& configured);
    void set_part(const Parameter& parameter, const Value& entry, Plugin& plugin,
                  Configured& configured);

    const Registry& registry_;
    Diagnostics& diagnostics_;
    std::set<std::tuple<const Origin*, int, int>> path_positions_;
};

/// Throws InputError if the entry has errors.
Configured configure(const Registry& registry, const Value& entry, Kind kind);

/// Every plugin of a kind that can run on its defaults.
std::vector<std::shared_ptr<const Plugin>> default_plugins(const Registry& registry, Kind kind);

} // namespace ebmlab::host
