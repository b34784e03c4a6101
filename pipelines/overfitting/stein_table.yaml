# The coupling error of eleven estimators, on two spectra and at three sample sizes.
# Look for: `stein_stop` within a few percent of `best_stop`, which needs the truth; `likelihood_stop`
# well above both; and `stein_fit` below every other estimator but the floor. summary.csv is the table.
version: 1
title: Stopping without the truth
seed: 1
repeats: 40
sweep:
  data.r,data.beta,data.gamma: [[0.9, 0.9, 1.1], [0.5, 1, 0.5]]
  data.rho: [1.5, 2.8, 10]
data: {use: gaussian_power_law, n: 100, x1: 0.1, x2: 10}
estimators:
  maximum_likelihood: &solved {model: gebm, trainer: closed_form}
  polynomial_fit: {<<: *solved, correctors: [polynomial_fit]}
  rie: {<<: *solved, correctors: [rie]}
  ledoit_wolf: {<<: *solved, correctors: [ledoit_wolf]}
  likelihood_stop: &stopped
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.1, 1000, 81]}}
    select: {by: test_log_likelihood}
  stein_stop: {<<: *stopped, select: {by: stein_risk}}
  best_stop: {<<: *stopped, select: {by: coupling_error}}
  best_l2:
    <<: *solved
    correctors: [l2]
    select: {by: coupling_error, over: {correctors.l2.lambda: {log: [1e-4, 1, 41]}}}
  population_eigenvalues: {<<: *solved, correctors: [population_eigenvalues]}
  stein_fit: {<<: *solved, correctors: [stein_fit]}
  floor: {<<: *solved, correctors: [oracle_couplings]}
metrics: [coupling_error]
plots:
  - title: Coupling error against samples per variable
    x: data.rho
    y: coupling_error
    color: estimator
    panel: data.r
    where: {estimator: [maximum_likelihood, likelihood_stop, stein_stop, best_stop, stein_fit, floor]}
    style: lines_points
    log: xy
