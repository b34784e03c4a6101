version: 1
plugin_path: build
data: {use: gaussian_sparse, n: 30, samples: 200, density: 0.1}
estimators:
  sparse: {model: gebm, trainer: graphical_lasso}
outputs: [my_plugin, edges]
