# Figs. 2a and 7: training on the population's covariance, mode by mode.
# Look for gradient steps (points) on the Lambert-function solution (lines), and for strong modes,
# which have the small couplings, settling first. Steps that treat J as symmetric lag a little.
version: 1
title: Each mode is learnt on its own time scale
seed: 1
data: {use: gaussian_power_law, samples: .inf}
estimators:
  analytic:
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.01, 1000, 100]}}
  steps:
    model: gebm
    trainer: &steps {use: gradient_ascent, init: 1, learning_rate: 0.005, steps: 20000, checkpoints: 20}
  symmetric:
    model: gebm
    trainer: {<<: *steps, symmetric: true}
metrics: [coupling_eigenvalues]
plots:
  - name: fig02a
    title: "Fig. 2a: gradient steps on the analytic solution"
    <<: &axes {x: time, y: coupling_eigenvalues, color: index, log: xy}
    layers:
      - &analytic {where: {estimator: analytic, index: &modes [1, 10, 30, 60, 90, 93, 100]}}
      - {where: {estimator: steps, index: *modes}, style: points}
  - name: fig07
    title: "Fig. 7: symmetric steps on the same solution"
    <<: *axes
    layers:
      - *analytic
      - {where: {estimator: symmetric, index: *modes}, style: points}
