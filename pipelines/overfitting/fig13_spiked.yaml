# Fig. 13: Fig. 12 for ten strong modes above a flat bulk of ninety.
# Look for the same order of times: the likelihood peaks well before the couplings are best.
version: 1
title: Overfitting in time, on a spiked spectrum
seed: 1
repeats: 5
sweep:
  data.rho: [1.2, 1.5, 2.11, 2.8, 5, 10, .inf]
data: {use: gaussian_spiked, n: 100, spikes: 10, spike_range: [2, 10], bulk_range: [0.1, 1]}
estimators:
  flow:
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.01, 1e5, 71]}}
metrics: [coupling_error, test_log_likelihood, generation_error, wasserstein]
analyses:
  - {use: optimal_times, average: true, tolerance: 0.1}
plots:
  - {name: coupling_error, x: time, y: coupling_error, color: data.rho, log: xy, y_range: [0.1, null]}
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
