ebmlab_test(plugins/trainers/graphical_lasso)

ebmlab_benchmark(graphical_lasso)
