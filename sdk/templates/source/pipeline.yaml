version: 1
plugin_path: build
repeats: 10
data: {use: my_plugin, correlation: 0.6}
estimators:
  plain: {model: gebm, trainer: closed_form}
  cleaned: {correctors: rie, model: gebm, trainer: closed_form}
metrics: [coupling_error, test_log_likelihood]
