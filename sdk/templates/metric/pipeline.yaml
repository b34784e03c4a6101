version: 1
plugin_path: build
repeats: 10
data: {use: gaussian_power_law, n: 40, rho: 1.5}
estimators:
  plain: {model: gebm, trainer: closed_form}
  cleaned: {correctors: rie, model: gebm, trainer: closed_form}
metrics: [my_plugin, coupling_error]
