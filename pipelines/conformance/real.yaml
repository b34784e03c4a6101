# Company for `ebmlab check-plugin`, which puts a plugin into each estimator that it fits.
# Everything is small, as the suite runs it many times.
version: 1
data: {use: gaussian_sparse, n: 5, samples: 80, density: 0.4}
estimators:
  flow:
    model: gebm
    trainer: {use: spectral_flow, times: {log: [0.1, 30, 5]}}
    metrics: [coupling_error, test_log_likelihood]
  solved: {model: gebm, trainer: closed_form}
  ascent:
    model: gebm
    trainer: {use: gradient_ascent, learning_rate: 0.02, steps: 30, checkpoints: 6}
  lasso: {model: gebm, trainer: graphical_lasso}
