ebmlab_common_library(ebmlab_sparse
    SOURCES common/sparse/lasso.cpp common/sparse/recovery.cpp
    LINK ebmlab_network)

ebmlab_bundled_plugin(trainers/graphical_lasso ebmlab_sparse)

ebmlab_bundled_plugin(metrics/ebic)
ebmlab_bundled_plugin(metrics/edge_auprc ebmlab_sparse)
ebmlab_bundled_plugin(metrics/edge_f1 ebmlab_sparse)
ebmlab_bundled_plugin(metrics/edge_precision ebmlab_sparse)
ebmlab_bundled_plugin(metrics/edge_recall ebmlab_sparse)
