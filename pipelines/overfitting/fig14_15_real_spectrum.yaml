# Figs. 14 and 15: Fig. 12 for Gaussian data with the spectrum of a real file, at 200 quantiles.
# Look for the same minimum of the coupling error, much later because the weak modes are weaker.
# For another file, add data.of.path=FILE; data.n=null keeps every eigenvalue.
version: 1
title: Overfitting in time, on a real spectrum
seed: 1
sweep:
  data.rho: [1.2, 1.5, 2.8, 10, .inf]
data:
  use: gaussian_from_spectrum
  of: {use: file, path: /usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz}
  cutoff: 1e-6
  n: 200
  mean_variance: 1
estimators:
  flow:
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.01, 1e12, 85]}}
metrics: [coupling_error, test_log_likelihood, generation_error, wasserstein]
analyses:
  - {use: optimal_times, average: true, tolerance: 0.1}
plots:
  - {name: coupling_error, x: time, y: coupling_error, color: data.rho, log: xy, where: {data.rho: {at_most: 100}}}
  - {name: likelihood, x: time, y: test_log_likelihood, color: data.rho, log: x}
  - {name: generation, x: time, y: [generation_error, wasserstein], panel: metric, color: data.rho, log: x}
  - name: times
    title: The best time by each measure, and when the generation error is within 10% of its end
    from: optimal_times
    x: data.rho
    y_label: time
    color: metric
    style: lines_points
    log: xy
    layers:
      - {y: time, where: {metric: [coupling_error, test_log_likelihood, wasserstein], data.rho: &finite {at_most: 100}}}
      - {y: settled_time, where: {metric: generation_error, data.rho: *finite}}
