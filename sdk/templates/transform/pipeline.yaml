version: 1
plugin_path: build
data: {use: gaussian_power_law, n: 20, samples: 400}
test: {fraction: 0.25}
estimators:
  plain: {model: gebm, trainer: closed_form}
  mine: {prepare: my_plugin, model: gebm, trainer: closed_form}
metrics: [test_log_likelihood]
save_model: true
