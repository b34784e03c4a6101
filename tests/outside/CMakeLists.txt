cmake_minimum_required(VERSION 3.22)
project(outside_plugins LANGUAGES CXX)

find_package(ebmlab REQUIRED)
add_compile_options(-Wall -Wextra)
ebmlab_add_plugin(my_plugin ../../sdk/templates/corrector/my_plugin.cpp)
ebmlab_add_plugin(faulty faulty.cpp)
