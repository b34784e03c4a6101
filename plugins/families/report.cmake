ebmlab_common_library(ebmlab_network SOURCES
    common/network/drawing.cpp common/network/matrix_table.cpp common/network/resample.cpp
    common/network/strengths.cpp)

ebmlab_bundled_plugin(outputs/couplings ebmlab_network)
ebmlab_bundled_plugin(outputs/covariance ebmlab_network)
ebmlab_bundled_plugin(outputs/edges ebmlab_network)
ebmlab_bundled_plugin(analyses/bootstrap ebmlab_network)
ebmlab_bundled_plugin(analyses/skewness)
