# Section 7, Eq. 14: how long each mode of a Gaussian model takes to learn.
# Look for the spread of the curves. The variances c span two decades, so under likelihood (time
# 1/c^2) the modes level off over four decades of time, and under score matching (1/c) over two.
version: 1
title: Time scales of likelihood and of score matching
data: {use: gaussian_from_spectrum, eigenvalues: [0.1, 0.3, 1, 3, 10], samples: .inf}
estimators:
  likelihood:
    model: gebm
    trainer: {use: spectral_flow, init: 0.001, times: &times {log: [1e-4, 1e4, 161]}}
  score_matching:
    model: gebm
    trainer: {use: score_matching, init: 0.001, times: *times}
metrics: [coupling_eigenvalues, score_error]
plots:
  - {name: modes, x: time, y: coupling_eigenvalues, color: index, panel: estimator, log: xy}
