ebmlab_test(sdk/foundations)
ebmlab_test(framework/formats ebmlab_framework)
set_tests_properties(framework/formats PROPERTIES ENVIRONMENT
    LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/framework/formats_test.leaks')
ebmlab_test(framework/splitter ebmlab_framework)
ebmlab_test(framework/validation)
ebmlab_test(framework/selection)
ebmlab_test(framework/running)
ebmlab_test(framework/saved_models ebmlab_framework)
ebmlab_test(framework/recovery ebmlab_framework)
ebmlab_test(framework/invariance)
ebmlab_test(framework/project)
ebmlab_benchmark(sweep)

add_test(NAME framework/schema
         COMMAND ${EBMLAB_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/framework/schema_test.py $<TARGET_FILE:ebmlab>)

# Plugins built by a CMake project of their own, which sees the SDK's package and nothing else.
set(outside_build ${PROJECT_BINARY_DIR}/outside)
add_test(NAME outside/build
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/outside
                 ${outside_build} --build-generator ${CMAKE_GENERATOR} --build-noclean
                 --build-options -DCMAKE_PREFIX_PATH=${PROJECT_BINARY_DIR}
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_COMPILE_WARNING_AS_ERROR=ON)
set_tests_properties(outside/build PROPERTIES FIXTURES_SETUP outside)
foreach(name outside_plugins check_plugin cluster)
    ebmlab_test(framework/${name})
    target_compile_definitions(${name}_test PRIVATE EBMLAB_OUTSIDE_BUILD="${outside_build}")
    set_tests_properties(framework/${name} PROPERTIES FIXTURES_REQUIRED outside)
endforeach()
set_tests_properties(framework/cluster PROPERTIES ENVIRONMENT "${mpi_environment}")
if(TARGET open_mpi)
    target_compile_definitions(cluster_test PRIVATE EBMLAB_HAS_MPI)
endif()
