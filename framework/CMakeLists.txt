find_package(CLI11 REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

# host_folder(FOLDER [library...]) builds a folder as the target host_FOLDER. The host's time goes to
# its plugins, so it is optimised lightly.
function(host_folder folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/(main|open_mpi)\\.cpp$")
    add_library(host_${folder} OBJECT ${sources})
    target_include_directories(host_${folder} PUBLIC .)
    target_compile_definitions(host_${folder} PRIVATE
        BOOST_DLL_USE_STD_FS EBMLAB_VERSION="${PROJECT_VERSION}")
    target_compile_options(host_${folder} PRIVATE ${EBMLAB_LIGHT_OPTIMISATION})
    target_link_libraries(host_${folder} PUBLIC ebmlab::sdk PRIVATE Boost::headers ${ARGN})
    ebmlab_compile_together(host_${folder})
endfunction()

# From the ground up: a folder includes only those above it.
host_folder(language yaml-cpp)
host_folder(registry ${CMAKE_DL_LIBS})
host_folder(pipeline nlohmann_json::nlohmann_json)
host_folder(engine TBB::tbb)
# For the inline blocks.hpp alone: the host does not link the toolkit.
target_include_directories(host_engine PRIVATE ${PROJECT_SOURCE_DIR}/sdk/toolkit/include)
host_folder(store PkgConfig::hdf5 nlohmann_json::nlohmann_json)
host_folder(report)
host_folder(cluster ${CMAKE_DL_LIBS})
host_folder(check)
host_folder(cli)
host_folder(python)
# No run spends time in these.
foreach(folder report cluster check cli python)
    target_compile_options(host_${folder} PRIVATE -Og)
endforeach()

add_library(ebmlab_framework SHARED)
target_include_directories(ebmlab_framework PUBLIC .)
target_link_libraries(ebmlab_framework
    PUBLIC ebmlab::sdk
    PRIVATE host_language host_registry host_pipeline host_engine host_store host_report host_cluster
            host_check)
target_link_options(ebmlab_framework PRIVATE LINKER:-z,defs LINKER:-Bsymbolic-functions)

add_executable(ebmlab cli/main.cpp)
target_compile_definitions(ebmlab PRIVATE EBMLAB_VERSION="${PROJECT_VERSION}")
target_compile_options(ebmlab PRIVATE -O0)
# Otherwise the libraries would call its unoptimised copies of the standard library's templates.
file(CONFIGURE OUTPUT no_exports.map CONTENT "{ local: _Z*; };\n")
target_link_options(ebmlab PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/no_exports.map)
target_link_libraries(ebmlab PRIVATE host_cli ebmlab_framework CLI11::CLI11)
set_target_properties(ebmlab PROPERTIES INSTALL_RPATH $ORIGIN/../lib/ebmlab)
install(TARGETS ebmlab_framework DESTINATION lib/ebmlab)
install(TARGETS ebmlab EXPORT ebmlabTargets DESTINATION bin)

add_library(ebmlab_python MODULE)
target_link_libraries(ebmlab_python PRIVATE host_python ebmlab_framework)
# As for the program, the libraries must not call its copies of templates.
file(CONFIGURE OUTPUT python_exports.map CONTENT "{ global: ebmlab_*; local: *; };\n")
target_link_options(ebmlab_python PRIVATE
    LINKER:-z,defs LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/python_exports.map)
add_dependencies(ebmlab ebmlab_python)
install(TARGETS ebmlab_python DESTINATION lib/ebmlab)

if(EBMLAB_MPI)
    pkg_check_modules(open_mpi IMPORTED_TARGET ompi-c)
endif()
if(TARGET PkgConfig::open_mpi)
    add_library(open_mpi MODULE cluster/open_mpi.cpp)
    target_include_directories(open_mpi PRIVATE .)
    target_compile_features(open_mpi PRIVATE cxx_std_20)
    target_link_libraries(open_mpi PRIVATE PkgConfig::open_mpi)
    set_target_properties(open_mpi PROPERTIES PREFIX "")
    add_dependencies(ebmlab open_mpi)
    install(TARGETS open_mpi DESTINATION lib/ebmlab COMPONENT mpi)
endif()
