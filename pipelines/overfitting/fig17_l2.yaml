# Fig. 17: training under an L2 penalty at rho = 1.66.
# Look for the overshoot fading as lambda grows, until too strong a penalty raises the error again.
# The penalty lifts the weak modes: near the best lambda the model's variances meet the population's.
version: 1
title: The L2 penalty as a shrinkage of the spectrum
seed: 1
sweep:
  estimators.l2.correctors.l2.lambda: [1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 1]
data: {use: gaussian_power_law, rho: 1.66}
estimators:
  plain: &flow
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.01, 1e5, 100]}}
  l2: {<<: *flow, correctors: [l2]}
metrics:
  - coupling_error
  - {use: covariance_eigenvalues, id: model_variance, at: kept}
  - {use: covariance_eigenvalues, id: true_variance, of: population, at: kept}
plots:
  - name: fig17a
    title: "Fig. 17a: the coupling error"
    x: time
    y: coupling_error
    log: xy
    layers:
      - &penalised {where: {estimator: l2}, color: estimators.l2.correctors.l2.lambda}
      - &plain {where: {estimator: plain, estimators.l2.correctors.l2.lambda: 1}, color: black, style: dashed, label: no penalty}
  - name: fig17b
    title: "Fig. 17b: the model's variances against the population's"
    x: true_variance
    y: model_variance
    y_label: model variance
    log: xy
    layers:
      - *penalised
      - *plain
      - {<<: *plain, y: true_variance, style: lines, label: exact}
