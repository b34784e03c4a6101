cmake_minimum_required(VERSION 3.22)
project(my_plugin LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

find_package(ebmlab REQUIRED HINTS "@PREFIX@")
ebmlab_add_plugin(my_plugin my_plugin.cpp)

enable_testing()
add_test(NAME conformance COMMAND ebmlab::ebmlab check-plugin $<TARGET_FILE:my_plugin>
         --sample ${PROJECT_SOURCE_DIR}/sample.txt)
add_test(NAME pipeline COMMAND ebmlab::ebmlab run ${PROJECT_SOURCE_DIR}/pipeline.yaml
         plugin_path=$<TARGET_FILE_NAME:my_plugin> -o results --force)
