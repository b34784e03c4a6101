version: 1
plugin_path: build
data: {use: ising_random, n: 10, field_deviation: 0.5, samples: 500}
estimators:
  mine:
    model: my_plugin
    trainer: {use: gradient_ascent, learning_rate: 0.1, steps: 200}
  pairwise: {model: boltzmann_machine, trainer: pseudolikelihood}
metrics: [train_log_likelihood, test_log_likelihood]
save_model: true
plots:
  - {x: time, y: test_log_likelihood, color: estimator, log: x}
