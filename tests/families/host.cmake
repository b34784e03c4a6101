ebmlab_test(sdk/foundations)
ebmlab_test(framework/formats ebmlab_framework)
ebmlab_test(framework/validation)
ebmlab_test(framework/selection)
ebmlab_test(framework/running)
ebmlab_test(framework/saved_models ebmlab_framework)
ebmlab_test(framework/recovery ebmlab_framework)
ebmlab_test(framework/invariance)
ebmlab_test(framework/project)
ebmlab_benchmark(sweep)

# Plugins built by a CMake project of their own, which sees the SDK's package and nothing else.
set(outside_build ${PROJECT_BINARY_DIR}/outside)
add_test(NAME outside/build
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/outside
                 ${outside_build} --build-generator ${CMAKE_GENERATOR} --build-noclean
                 --build-options -DCMAKE_PREFIX_PATH=${PROJECT_BINARY_DIR}
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_COMPILE_WARNING_AS_ERROR=ON)
ebmlab_test(framework/outside_plugins)
target_compile_definitions(outside_plugins_test PRIVATE EBMLAB_OUTSIDE_BUILD="${outside_build}")
set_tests_properties(outside/build PROPERTIES FIXTURES_SETUP outside)
set_tests_properties(framework/outside_plugins PROPERTIES FIXTURES_REQUIRED outside)
