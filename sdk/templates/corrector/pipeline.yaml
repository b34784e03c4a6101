version: 1
plugin_path: build
repeats: 10
data: {use: gaussian_power_law, n: 40, rho: 1.5}
estimators:
  plain: {model: gebm, trainer: closed_form}
  cleaned: {correctors: rie, model: gebm, trainer: closed_form}
  mine:
    correctors: my_plugin
    model: gebm
    trainer: closed_form
    select: {by: test_log_likelihood, folds: 5, over: {correctors.my_plugin.level: {log: [0.001, 1, 7]}}}
metrics: [coupling_error, test_log_likelihood]
