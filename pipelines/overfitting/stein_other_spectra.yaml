# The Stein risk away from the two spectra of stein_table.yaml: spikes, a sparse network, two levels,
# four decades, and a thin tail of weak modes.
# Look for: `stein_stop` close to `best_stop` everywhere, and `stein_fit` far below maximum
# likelihood.
version: 1
title: The Stein risk on other spectra
seed: 1
repeats: 40
sweep:
  data:
    spiked: {use: gaussian_spiked, n: 100}
    sparse: {use: gaussian_sparse, n: 100}
    two_levels: {use: gaussian_from_spectrum, n: 100, eigenvalues: [0.2, 0.2, 0.2, 0.2, 0.2, 3, 3, 3, 3, 3]}
    four_decades: {use: gaussian_from_spectrum, eigenvalues: {log: [0.001, 10, 100]}}
    weak_tail: {use: gaussian_power_law, n: 100, beta: 3, x1: 0.01}
  data.rho: [1.5, 2.8, 10]
data: gaussian_spiked
estimators:
  maximum_likelihood: &solved {model: gebm, trainer: closed_form}
  stein_stop: &stopped
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: {log: [0.01, 1e7, 136]}}
    select: {by: stein_risk}
  best_stop: {<<: *stopped, select: {by: coupling_error}}
  stein_fit: {<<: *solved, correctors: [stein_fit]}
  floor: {<<: *solved, correctors: [oracle_couplings]}
metrics: [coupling_error]
plots:
  - {x: data.rho, y: coupling_error, color: estimator, panel: data, style: lines_points, log: xy}
