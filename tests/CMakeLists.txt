find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

# Tests spend their time in the plugins, and compile almost twice as fast this way.
set(test_options -Og)

add_library(ebmlab_harness SHARED support/commands.cpp support/harness.cpp support/reference.cpp)
target_include_directories(ebmlab_harness PUBLIC .)
target_link_libraries(ebmlab_harness PUBLIC ebmlab::sdk PRIVATE ebmlab_framework)
target_compile_definitions(ebmlab_harness PRIVATE
    EBMLAB_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ebmlab" EBMLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
ebmlab_use_precompiled_header(ebmlab_harness)

add_library(ebmlab_test_main OBJECT support/test_main.cpp)
target_link_libraries(ebmlab_test_main PUBLIC Boost::unit_test_framework)

# ebmlab_test(FOLDER/NAME [library...]) builds FOLDER/NAME_test.cpp as the target NAME_test.
function(ebmlab_test path)
    get_filename_component(name ${path} NAME)
    add_executable(${name}_test ${path}_test.cpp)
    target_link_libraries(${name}_test PRIVATE ebmlab_harness ebmlab_test_main ${ARGN})
    set_target_properties(${name}_test PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_compile_options(${name}_test PRIVATE ${test_options})
    ebmlab_use_precompiled_header(${name}_test)
    add_test(NAME ${path} COMMAND ${name}_test)
endfunction()

# ebmlab_benchmark(NAME [library...]) builds benchmarks/NAME.cpp as the target NAME_benchmark.
add_custom_target(benchmarks)
function(ebmlab_benchmark name)
    add_executable(${name}_benchmark benchmarks/${name}.cpp)
    target_link_libraries(${name}_benchmark PRIVATE ebmlab_harness ${ARGN})
    set_target_properties(${name}_benchmark PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
    ebmlab_use_precompiled_header(${name}_benchmark)
    add_dependencies(benchmarks ${name}_benchmark)
endfunction()

# Debian's own Python has the packages that ./dev installs.
find_program(EBMLAB_PYTHON python3 HINTS /usr/bin)
# Ranks may run as root and outnumber the cores, and talk through shared memory alone. Open MPI's
# own leaks are not ours to report.
set(mpi_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    ASAN_OPTIONS=detect_leaks=0)

file(GLOB families CONFIGURE_DEPENDS families/*.cmake)
foreach(family IN LISTS families)
    include(${family})
endforeach()
