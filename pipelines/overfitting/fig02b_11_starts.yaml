# Figs. 2b and 11: training on 211 rows of 100 variables, from five starts.
# Look for weak modes (index 1 is the weakest) that pass their true value (dashed) and end far above
# it. That makes a minimum in the error for every start below the fixed point, and none from 50.
version: 1
title: Early stopping helps only from a small start
seed: 1
sweep:
  estimators.flow.trainer.init: {one: 1, small: 0.01, 0.1 to 10: [0.1, 10], 1 to 30: [1, 30], fifty: 50}
data: {use: gaussian_power_law, rho: 2.11}
estimators:
  flow:
    model: gebm
    trainer: {use: spectral_flow, times: {log: [0.01, 1e5, 100]}}
  truth: {correctors: [population_eigenvalues], model: gebm, trainer: closed_form}
metrics: [coupling_eigenvalues, coupling_error]
plots:
  - name: fig02b_11a
    title: "Figs. 2b and 11a: the couplings' eigenvalues, and their true values"
    y: coupling_eigenvalues
    color: index
    panel: estimators.flow.trainer.init
    log: xy
    layers:
      - {x: time, where: {estimator: flow, index: &modes [1, 10, 30, 60, 90, 100]}}
      - {from: results, style: hline, where: {estimator: truth, index: *modes}}
  - name: fig11b
    title: "Fig. 11b: the coupling error"
    x: time
    y: coupling_error
    color: estimators.flow.trainer.init
    where: {estimator: flow}
    log: xy
