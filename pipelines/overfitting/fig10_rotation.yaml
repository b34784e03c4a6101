# Fig. 10: training from couplings that do not commute with the covariance.
# Look for eigenvalues (points) that leave the analytic solution (lines) at first and then join it,
# and for eigenvectors that align long before the weak modes' eigenvalues have settled.
version: 1
title: Eigenvectors align first
seed: 1
data: {use: gaussian_power_law, samples: .inf, r: 0.5, beta: 1, gamma: 0.5}
estimators:
  analytic:
    model: gebm
    trainer: {use: spectral_flow, init: [0.01, 1], times: {log: [0.005, 1000, 100]}}
  steps:
    model: gebm
    trainer: {use: gradient_ascent, init: [0.01, 1], init_basis: random, learning_rate: 0.005, steps: 20000, checkpoints: 40}
    metrics: [eigenvector_alignment]
metrics: [coupling_eigenvalues]
plots:
  - name: fig10a
    title: "Fig. 10a: eigenvalues, 1 being the weakest mode"
    x: time
    y: coupling_eigenvalues
    color: index
    log: xy
    layers:
      - {where: {estimator: analytic, index: &modes [1, 10, 30, 50, 70, 85, 100]}}
      - {where: {estimator: steps, index: *modes}, style: points}
  - name: fig10b
    title: "Fig. 10b: the overlap of eigenvectors, 1 being the weakest mode"
    x: time
    y: eigenvector_alignment
    color: index
    where: {index: *modes}
    log: x
