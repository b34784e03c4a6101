include(cmake/ebmlabSettings.cmake)

add_library(ebmlab_sdk SHARED
    src/archive.cpp src/moments.cpp src/objective.cpp src/random.cpp src/samples.cpp
    src/source.cpp src/table.cpp src/trainer.cpp)
add_library(ebmlab::sdk ALIAS ebmlab_sdk)
set_target_properties(ebmlab_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(ebmlab_sdk PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(ebmlab_sdk PUBLIC ebmlab_sdk_settings PRIVATE PkgConfig::xxhash)
install(TARGETS ebmlab_sdk EXPORT ebmlabTargets DESTINATION lib/ebmlab)
install(DIRECTORY include/ebmlab DESTINATION include)
