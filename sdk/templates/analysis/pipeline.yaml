version: 1
plugin_path: build
data: {use: gaussian_power_law, n: 40, rho: 3}
analyses: [my_plugin, subsample_spectra]
