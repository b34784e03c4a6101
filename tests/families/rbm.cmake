ebmlab_test(plugins/models/rbm)
ebmlab_test(plugins/sources/patterns)
ebmlab_test(plugins/metrics/rbm_metrics)
ebmlab_test(plugins/analyses/cascade)
