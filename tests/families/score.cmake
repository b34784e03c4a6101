ebmlab_test(plugins/models/score_derivatives)
ebmlab_test(plugins/trainers/score_matching)
ebmlab_test(plugins/trainers/ntk_flow)
ebmlab_test(pipelines/score_pipelines)
ebmlab_test(plugins/samplers/langevin)
ebmlab_test(plugins/metrics/score_metrics)

ebmlab_benchmark(score)
