# Four estimators on the same synthetic rows, at three sample sizes (rho = samples per variable).
# Look for: the coupling error of `stopped` dips and climbs back to that of `plain`; the Stein risk,
# which never sees the truth, stops at the dip; and the gain shrinks as samples grow.
version: 1
title: Comparing estimators
seed: 1
repeats: 20
sweep:
  data.rho: [1.5, 2.8, 10]
data: {use: gaussian_power_law, n: 100, r: 0.9, beta: 0.9, gamma: 1.1, x1: 0.1, x2: 10}
estimators:
  plain: {model: gebm, trainer: closed_form}
  cleaned: {correctors: [rie], model: gebm, trainer: closed_form}
  stopped:
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.01, 1e4, 120]}}
    select: {by: stein_risk}
  ridge:
    correctors: [l2]
    model: gebm
    trainer: closed_form
    select:
      by: test_log_likelihood
      folds: 5
      over: {correctors.l2.lambda: {log: [1e-4, 10, 30]}}
metrics: [coupling_error, test_log_likelihood]
plots:
  - {x: time, y: coupling_error, color: data.rho, where: {estimator: stopped}, log: xy}
  - {x: data.rho, y: coupling_error, color: estimator, style: lines_points, log: xy}
