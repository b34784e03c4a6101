# Figs. 4b, 4d, 16b and 16c: the best stopping time and penalty against rho, and large-N theory.
# Look for points on the lines, and for the gap between the two criteria: the test likelihood stops
# earlier and penalises more than is best for the couplings.
version: 1
title: The best time and penalty depend on the criterion
seed: 1
repeats: 4
sweep:
  data.rho: [0.6, 1, 1.5, 2.8, 5, 10]
data: {use: gaussian_power_law, n: 200, r: 0.5, beta: 1, gamma: 0.5}
estimators:
  flow:
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.01, 1e4, 61]}}
  l2_error: &l2
    correctors: [l2]
    model: gebm
    trainer: closed_form
    select: {by: coupling_error, over: &l2_grid {correctors.l2.lambda: &grid {log: [1e-3, 10, 81]}}}
  l2_likelihood: {<<: *l2, select: {by: test_log_likelihood, over: *l2_grid}}
  l1_error: &l1
    correctors: [spectral_l1]
    model: gebm
    trainer: closed_form
    select: {by: coupling_error, over: &l1_grid {correctors.spectral_l1.lambda: *grid}}
  l1_likelihood: {<<: *l1, select: {by: test_log_likelihood, over: *l1_grid}}
metrics: [coupling_error, test_log_likelihood]
analyses:
  - optimal_times
  - {use: rmt_prediction, times: {log: [0.01, 1e4, 61]}, report: false}
plots:
  - name: fig04b
    title: "Fig. 4b: the best stopping time"
    x: data.rho
    y: time
    color: metric
    log: xy
    layers:
      - {from: optimal_times, style: points, label: simulation}
      - {from: rmt_prediction_best, where: {method: flow, metric: &by [coupling_error, test_log_likelihood]}, label: theory}
  - name: fig04d_16b
    title: "Figs. 4d and 16b: the best L2 penalty"
    <<: &axes {x: data.rho, y_label: λ, log: xy}
    layers:
      - {y: selected.correctors.l2.lambda, color: estimator, style: points}
      - {from: rmt_prediction_best, y: lambda, where: {method: l2, metric: *by}, color: black, label: theory}
  - name: fig16c
    title: "Fig. 16c: the best spectral L1 penalty"
    <<: *axes
    layers:
      - {y: selected.correctors.spectral_l1.lambda, color: estimator, style: points}
      - {from: rmt_prediction_best, y: lambda, where: {method: spectral_l1, metric: *by}, color: black, label: theory}
