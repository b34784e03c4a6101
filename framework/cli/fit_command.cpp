#include "cli/console.hpp"
#include "cli/execution.hpp"
#include "language/yaml_reader.hpp"
#include "pipeline/paths.hpp"

namespace ebmlab::host {
namespace {

namespace fs = std::filesystem;

Value read_recipe(const std::string& name, const std::string& data) {
    const fs::path folder = installed_pipelines() / "fit";
    const bool is_own = name.ends_with(".yaml") || name.ends_with(".yml");
    if (!is_own && !fs::exists(folder / (name + ".yaml"))) {
        std::vector<std::string> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            names.push_back(entry.path().stem().string());
        }
        std::ranges::sort(names);
        throw InputError(fmt::format("there is no recipe `{}`. {}", name, suggest(name, names)));
    }
    Value recipe = read_yaml(is_own ? fs::path(name) : folder / (name + ".yaml"));
    set_data_path(recipe, data);
    return recipe;
}

/// Reads the data, which the loader keeps for the run, to see what kind they are.
std::string default_recipe(const Arguments& arguments, const Registry& registry,
                           const DataLoader& loader) {
    Value probe = Value::of_map();
    probe.set("data", installed_default("data"));
    set_data_path(probe, arguments.data);
    std::vector<std::string> overrides;
    std::ranges::copy_if(arguments.overrides, std::back_inserter(overrides), [](const auto& text) {
        return text.starts_with("data.") || text.starts_with("data=");
    });
    apply_overrides(probe, overrides);
    const Configured source = configure(registry, *probe.find("data"), Kind::source);
    const SharedSamples data = loader.load(source, {}).dataset.samples;
    const char* values = data->variables().domain == Domain::binary ? "binary" : "real";
    return installed_default(fmt::format("recipes.{}", data->has_rows() ? values : "moments")).text;
}

} // namespace

int fit_command(const Arguments& arguments) {
    const bool is_named = !arguments.recipe.empty();
    ResultFolder folder(output_of(arguments, arguments.data,
                                  is_named ? '-' + fs::path(arguments.recipe).stem().string() : ""),
                        earlier_of(arguments));
    // The plugins must be loaded before a default recipe can be chosen.
    Value recipe = is_named ? read_recipe(arguments.recipe, arguments.data) : Value::of_map();
    std::vector<std::string> early = arguments.overrides;
    std::erase_if(early, [](const std::string& text) { return !text.starts_with("plugin_path="); });
    apply_overrides(recipe, early);
    const Registry registry = load_plugins(arguments, recipe);
    const Machine machine(registry, arguments.threads, arguments.blas_threads);
    const DataLoader loader(machine);
    if (!is_named) {
        recipe = read_recipe(default_recipe(arguments, registry, loader), arguments.data);
    }
    apply_overrides(recipe, arguments.overrides);
    const Pipeline pipeline(std::move(recipe), registry);
    Runner runner(pipeline, machine, loader,
                  {.chosen_at_top = true, .save_interval = arguments.save_interval});
    Team alone;
    return execute(runner, alone, folder);
}

} // namespace ebmlab::host
