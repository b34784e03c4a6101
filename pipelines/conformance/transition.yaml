# Company for `ebmlab check-plugin`, which puts a plugin into each estimator that it fits.
# A machine with hidden units passes its first transition, at three sizes for analyses of a sweep.
version: 1
sweep:
  data.n: [6, 8, 10]
data: {use: patterns, n: 6, beta: 2.5, samples: 100}
test: {fraction: 0.2}
estimators:
  single:
    model: {use: rbm, hidden: 1, hidden_units: gaussian, visible_units: spin, biases: false, init: 0.3}
    trainer: {use: gradient_ascent, learning_rate: 0.1, steps: 120, checkpoints: {linear: [0, 120, 7]}}
    metrics: [scaled_singular_values, pattern_weight, {use: susceptibility, chains: 32, sweeps: 32}]
  layer:
    model: {use: rbm, hidden: 3, init: 0.3}
    trainer: {use: gradient_ascent, learning_rate: 0.1, steps: 60, checkpoints: 5}
