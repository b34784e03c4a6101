ebmlab_common_library(ebmlab_quadratic SOURCES common/score/quadratic.cpp)
