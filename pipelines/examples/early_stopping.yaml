# Early stopping without knowing the truth. Look for the dip in each curve: the couplings are best
# long before training ends, and the fewer the samples, the more it costs to train on. The rings,
# which come from the training rows alone, lie at the bottom of the dips.
version: 1
title: Early stopping without the truth
seed: 1
repeats: 20
sweep:
  data.rho: [1.5, 2.8, 10]
data: {use: gaussian_power_law, n: 100, r: 0.9, beta: 0.9, gamma: 1.1, x1: 0.1, x2: 10}
estimators:
  stopped:
    about: Gradient flow on the likelihood, stopped where Stein's estimate of its error is least.
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.1, 1e4, 120]}}
    select: {by: stein_risk}
  converged:
    about: Maximum likelihood, where the flow ends.
    model: gebm
    trainer: closed_form
metrics: [coupling_error]
plots:
  - name: early-stopping
    title: The couplings are best before training ends
    caption: >-
      The error of the couplings during training, for rho samples per variable. The rings mark the
      stops, which were chosen without seeing the true couplings.
    x: time
    y: coupling_error
    color: data.rho
    where: {estimator: stopped}
    log: xy
    x_label: training time
    y_label: error of the couplings
