include(cmake/ebmlabSettings.cmake)

add_library(ebmlab_sdk SHARED
    src/archive.cpp src/moments.cpp src/objective.cpp src/random.cpp src/samples.cpp
    src/splitter.cpp src/table.cpp src/trainer.cpp)
add_library(ebmlab::sdk ALIAS ebmlab_sdk)
set_target_properties(ebmlab_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(ebmlab_sdk PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(ebmlab_sdk PUBLIC ebmlab_sdk_settings)

# find_package(ebmlab) works with the build folder on CMAKE_PREFIX_PATH.
set(package_directory ${PROJECT_BINARY_DIR}/lib/cmake/ebmlab)
configure_file(cmake/ebmlabConfig.cmake.in ${package_directory}/ebmlabConfig.cmake COPYONLY)
configure_file(cmake/ebmlabSettings.cmake ${package_directory}/ebmlabSettings.cmake COPYONLY)
export(TARGETS ebmlab_sdk NAMESPACE ebmlab:: FILE ${package_directory}/ebmlabTargets.cmake)
