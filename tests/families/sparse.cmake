ebmlab_test(plugins/trainers/graphical_lasso)
ebmlab_test(plugins/metrics/sparse_metrics)

ebmlab_benchmark(graphical_lasso)
