# What the host and every plugin must agree on, and the function that declares a plugin.

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(ebmlab_openblas REQUIRED IMPORTED_TARGET GLOBAL openblas)
find_path(EBMLAB_ARMADILLO_INCLUDE_DIR armadillo REQUIRED)

add_library(ebmlab_sdk_settings INTERFACE IMPORTED GLOBAL)
target_compile_features(ebmlab_sdk_settings INTERFACE cxx_std_20)
target_include_directories(ebmlab_sdk_settings INTERFACE ${EBMLAB_ARMADILLO_INCLUDE_DIR})
target_link_libraries(ebmlab_sdk_settings INTERFACE PkgConfig::ebmlab_openblas fmt::fmt)
# Armadillo calls OpenBLAS directly, starts no threads, prints nothing and keeps its size checks.
target_compile_definitions(ebmlab_sdk_settings INTERFACE
    ARMA_DONT_USE_WRAPPER ARMA_DONT_USE_OPENMP ARMA_DONT_USE_HDF5 ARMA_DONT_USE_ARPACK
    ARMA_DONT_USE_SUPERLU ARMA_DONT_PRINT_EXCEPTIONS ARMA_64BIT_WORD ARMA_WARN_LEVEL=0)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # In C++20 these fire falsely inside std::string's own moves and concatenation.
    target_compile_options(ebmlab_sdk_settings INTERFACE
        -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
endif()

# ebmlab_add_plugin(TARGET source...) builds TARGET.so, which the host loads from its plugin path.
function(ebmlab_add_plugin target)
    add_library(${target} MODULE ${ARGN})
    target_link_libraries(${target} PRIVATE ebmlab::sdk)
    # A missing symbol is then an error at link time, not at the first call.
    target_link_options(${target} PRIVATE LINKER:-z,defs LINKER:--as-needed)
    set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
endfunction()
