find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(ebmlab_framework SHARED
    language/diagnostics.cpp language/fields.cpp language/value.cpp language/yaml_reader.cpp
    language/yaml_writer.cpp
    registry/configured.cpp registry/parameters.cpp registry/registry.cpp registry/stamp_reader.cpp
    run/host_context.cpp
    storage/csv.cpp storage/files.cpp)
target_include_directories(ebmlab_framework PUBLIC .)
target_compile_definitions(ebmlab_framework PRIVATE
    BOOST_DLL_USE_STD_FS EBMLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(ebmlab_framework
    PUBLIC ebmlab::sdk
    PRIVATE Boost::headers PkgConfig::hdf5 TBB::tbb nlohmann_json::nlohmann_json yaml-cpp
            ${CMAKE_DL_LIBS})
ebmlab_use_precompiled_header(ebmlab_framework)
