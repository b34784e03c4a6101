#pragma once

#include "run/preparation.hpp"

#include <ebmlab/model.hpp>

// model.h5: docs/formats.md describes it.
namespace ebmlab::host {

struct SavedModel {
    Configured model;
    SharedState state;
    Preparation preparation;
    Model::Usage usage;
};

void save_model(const std::filesystem::path& file, const Configured& model, const State& state,
                const Preparation& preparation);

/// Throws InputError for a damaged file, a later format, or a plugin that is not there.
SavedModel load_model(const std::filesystem::path& file, const Registry& registry);

} // namespace ebmlab::host
