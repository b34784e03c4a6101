# Company for `ebmlab check-plugin`, which puts a plugin into each estimator that it fits.
# These rows are not Gaussian, and have a known score.
version: 1
data: {use: gaussian_mixture, n: 2, samples: 40, population: 100}
estimators:
  matching:
    model: &network {use: score_ebm, width: 4}
    trainer: {use: score_matching, learning_rate: 0.02, steps: 30, checkpoints: 6}
  kernel:
    model: *network
    trainer: {use: ntk_flow, times: {log: [0.1, 3, 5]}}
