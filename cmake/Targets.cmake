# How the tree declares its libraries and plugins.

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(ebmlab_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(ebmlab_precompiled PRIVATE ebmlab_sdk_settings)
target_precompile_headers(ebmlab_precompiled PRIVATE
    <armadillo> <fmt/format.h> <fmt/ranges.h> <algorithm> <deque> <filesystem> <functional> <map>
    <memory> <mutex> <numbers> <optional> <set> <span> <string> <variant> <vector>)

function(ebmlab_use_precompiled_header target)
    set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
    target_precompile_headers(${target} REUSE_FROM ebmlab_precompiled)
endfunction()
ebmlab_use_precompiled_header(ebmlab_sdk)

# ebmlab_common_library(NAME SOURCES file... [LINK library...])
# Numerics that bundled plugins share. They include its headers as "common/FAMILY/header.hpp".
function(ebmlab_common_library name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
    add_library(${name} STATIC ${arg_SOURCES})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/plugins)
    target_link_libraries(${name} PUBLIC ebmlab::sdk ${arg_LINK})
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    ebmlab_use_precompiled_header(${name})
endfunction()

# ebmlab_bundled_plugin(FOLDER/NAME [library...]) builds FOLDER/NAME.cpp as the target plugin_NAME.
add_custom_target(plugins)
function(ebmlab_bundled_plugin path)
    get_filename_component(name ${path} NAME)
    ebmlab_add_plugin(plugin_${name} ${path}.cpp)
    target_link_libraries(plugin_${name} PRIVATE ${ARGN})
    set_target_properties(plugin_${name} PROPERTIES
        OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${EBMLAB_PLUGIN_DIRECTORY}
        INSTALL_RPATH $ORIGIN/..)
    install(TARGETS plugin_${name} DESTINATION lib/ebmlab/plugins)
    set_property(GLOBAL APPEND PROPERTY EBMLAB_BUNDLED_PLUGINS ${name})
    ebmlab_use_precompiled_header(plugin_${name})
    add_dependencies(plugins plugin_${name})
endfunction()
