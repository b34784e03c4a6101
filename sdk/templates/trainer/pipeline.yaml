version: 1
plugin_path: build
repeats: 10
data: {use: gaussian_power_law, n: 40, rho: 1.5}
estimators:
  plain: {model: gebm, trainer: closed_form}
  cleaned: {correctors: rie, model: gebm, trainer: closed_form}
  mine:
    model: gebm
    trainer: my_plugin
    select: {by: test_log_likelihood, folds: 5}
metrics: [coupling_error]
plots:
  - {x: time, y: coupling_error, color: estimator, log: y}
