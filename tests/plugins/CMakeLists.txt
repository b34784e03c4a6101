add_library(ebmlab_test_laws STATIC samplers/laws.cpp)
target_link_libraries(ebmlab_test_laws PUBLIC ebmlab_harness ebmlab::toolkit PRIVATE hwy::hwy)
# It tries each instruction set of the toolkit's kernels.
target_include_directories(ebmlab_test_laws PRIVATE ${PROJECT_SOURCE_DIR}/sdk/toolkit/src)
ebmlab_use_precompiled_header(ebmlab_test_laws)

ebmlab_tests(source_tests sources ebmlab_test_laws)
ebmlab_tests(reader_tests readers ZLIB::ZLIB)
ebmlab_tests(screen_tests screens ebmlab_framework)
ebmlab_tests(transform_tests transforms)
ebmlab_tests(corrector_tests correctors common::numerics)
ebmlab_tests(model_tests models)
ebmlab_tests(trainer_tests trainers common::numerics)
ebmlab_tests(sampler_tests samplers ebmlab_test_laws)
ebmlab_tests(metric_tests metrics)
ebmlab_tests(analysis_tests analyses common::numerics)
ebmlab_tests(output_tests outputs)
# The longest test starts first, and so runs beside the others.
set_tests_properties(plugins/samplers/state_counts PROPERTIES COST 100)

include(conformance.cmake)
# The same source, built against the package by a project that sees nothing else.
add_test(NAME outside/toolkit COMMAND ebmlab check-plugin
         ${PROJECT_BINARY_DIR}/outside/toolkit/interaction_screening.so --timeout 900)
set_tests_properties(outside/toolkit PROPERTIES FIXTURES_REQUIRED outside)
