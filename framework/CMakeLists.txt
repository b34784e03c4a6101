find_package(CLI11 REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(framework_xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_subdirectory(report)

add_library(ebmlab_framework SHARED
    cli/console.cpp cli/model_commands.cpp cli/plugins_command.cpp cli/run_commands.cpp
    language/diagnostics.cpp language/fields.cpp language/value.cpp language/yaml_reader.cpp
    language/yaml_writer.cpp
    pipeline/experiment.cpp pipeline/grid.cpp pipeline/matching.cpp pipeline/paths.cpp
    pipeline/pipeline.cpp
    registry/catalogue.cpp registry/catalogue_json.cpp registry/configured.cpp
    registry/parameters.cpp registry/registry.cpp registry/stamp_reader.cpp
    results/conclusion.cpp results/description.cpp results/encoding.cpp results/folder.cpp
    results/model_file.cpp results/shards.cpp results/tables.cpp
    run/comparison.cpp run/data.cpp run/estimator_run.cpp run/host_context.cpp
    run/mapped_samples.cpp run/partition.cpp run/preparation.cpp run/progress.cpp run/runner.cpp
    run/training.cpp run/trial.cpp run/trial_tables.cpp
    storage/csv.cpp storage/files.cpp storage/hdf5_archive.cpp
    $<TARGET_OBJECTS:ebmlab_report>)
target_include_directories(ebmlab_framework PUBLIC .)
target_compile_definitions(ebmlab_framework PRIVATE
    BOOST_DLL_USE_STD_FS EBMLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(ebmlab_framework
    PUBLIC ebmlab::sdk
    PRIVATE Boost::headers PkgConfig::framework_xxhash PkgConfig::hdf5 TBB::tbb ZLIB::ZLIB
            nlohmann_json::nlohmann_json yaml-cpp ${CMAKE_DL_LIBS})
target_link_options(ebmlab_framework PRIVATE LINKER:-z,defs)
ebmlab_use_precompiled_header(ebmlab_framework)

add_executable(ebmlab cli/main.cpp)
target_compile_definitions(ebmlab PRIVATE EBMLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(ebmlab PRIVATE ebmlab_framework CLI11::CLI11)
