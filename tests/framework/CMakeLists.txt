ebmlab_tests(framework_tests . ebmlab_framework)
set_tests_properties(framework/formats PROPERTIES ENVIRONMENT
    LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/formats_test.leaks')
set_tests_properties(framework/cluster PROPERTIES ENVIRONMENT "${mpi_environment}")
if(TARGET open_mpi)
    target_compile_definitions(framework_tests PRIVATE EBMLAB_HAS_MPI)
endif()

add_test(NAME framework/schema
         COMMAND ${EBMLAB_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py $<TARGET_FILE:ebmlab>)

# Plugins built by a CMake project of their own, which sees the SDK's package and nothing else.
set(outside_build ${PROJECT_BINARY_DIR}/outside)
add_test(NAME outside/build
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR}/tests/outside
                 ${outside_build} --build-generator ${CMAKE_GENERATOR} --build-noclean
                 --build-options -DCMAKE_PREFIX_PATH=${PROJECT_BINARY_DIR}
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_COMPILE_WARNING_AS_ERROR=ON)
set_tests_properties(outside/build PROPERTIES FIXTURES_SETUP outside)
target_compile_definitions(framework_tests PRIVATE EBMLAB_OUTSIDE_BUILD="${outside_build}")
set_tests_properties(framework/outside_plugins framework/check_plugin framework/cluster
                     PROPERTIES FIXTURES_REQUIRED outside)

add_library(unknown_processor MODULE ../support/unknown_processor.cpp)
set_target_properties(unknown_processor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(framework_tests unknown_processor)
target_compile_definitions(framework_tests PRIVATE
    EBMLAB_UNKNOWN_PROCESSOR="$<TARGET_FILE:unknown_processor>")
if(NOT EBMLAB_SANITIZE)
    add_test(NAME framework/memory
             COMMAND ${EBMLAB_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/memory_test.py $<TARGET_FILE:ebmlab>)
    add_test(NAME framework/large_draws
             COMMAND ${EBMLAB_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/large_draws_test.py $<TARGET_FILE:ebmlab>)
endif()
