#include "results/model_file.hpp"

#include "language/yaml_reader.hpp"
#include "storage/hdf5_archive.hpp"

namespace ebmlab::host {
namespace {

constexpr double format_version = 1;

SavedModel read_model(const Archive& archive, const Registry& registry) {
    if (!archive.has("format_version")) {
        throw InputError("it was not saved by ebmlab");
    }
    if (const double version = archive.number("format_version"); version != format_version) {
        throw InputError(
            fmt::format("it has format version {}, and this ebmlab reads version {}, so "
                        "it needs a later ebmlab",
                        version, format_version));
    }
    if (const std::string& name = archive.text("plugin"); registry.find(name) == nullptr) {
        throw InputError(
            fmt::format("it needs the plugin `{}`, whose folder --plugin-path can name", name));
    }
    SavedModel saved;
    saved.model =
        configure(registry, parse_argument(archive.text("parameters"), "its model"), Kind::model);
    const auto& model = saved.model.as<Model>();
    saved.preparation = Preparation::load(archive, registry, model.domain());
    saved.state = model.load(archive.group("state"), saved.preparation.output().names.size());
    saved.usage = {.sampler = archive.text("sampler"), .metric = archive.text("metric")};
    return saved;
}

} // namespace

void save_model(const std::filesystem::path& file, const Configured& model, const State& state,
                const Preparation& preparation) {
    Archive archive;
    archive.put_number("format_version", format_version);
    archive.put("ebmlab_version", std::string(EBMLAB_VERSION));
    archive.put("plugin", model.description->name);
    archive.put("parameters", model.key());
    const Model::Usage usage = model.as<Model>().usage();
    archive.put("sampler", usage.sampler);
    archive.put("metric", usage.metric);
    preparation.save(archive);
    Archive arrays;
    state.save(arrays);
    // What cannot be loaded is not saved.
    try {
        (void)model.as<Model>().load(arrays, preparation.output().names.size());
    } catch (const InputError& error) {
        throw std::runtime_error(error.what());
    }
    archive.put_group("state", arrays);
    write_archive(file, archive);
}

SavedModel load_model(const std::filesystem::path& file, const Registry& registry) {
    if (!std::filesystem::is_regular_file(file)) {
        throw InputError(fmt::format(
            "{}: there is no such file; give the model.h5 of a result folder", file.string()));
    }
    try {
        return read_model(read_archive(file), registry);
    } catch (const std::exception& error) {
        throw InputError(
            fmt::format("{}: cannot open this model: {}. Use a whole copy, or fit it again.",
                        file.string(), error.what()));
    }
}

} // namespace ebmlab::host
