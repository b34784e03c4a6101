ebmlab_test(pipelines/ising_pipelines)
ebmlab_test(plugins/metrics/binary_samples)
ebmlab_test(plugins/models/ising_models)
ebmlab_test(plugins/trainers/gradient_ascent)
ebmlab_test(plugins/trainers/pseudolikelihood)

ebmlab_benchmark(pseudolikelihood)
