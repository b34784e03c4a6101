# Figs. 4c and 16a, and Eq. 9: the end of penalised training against lambda at rho = 1.5.
# Look for points on the theory's lines with one best lambda, and for generalised cross-validation,
# which sees no test row, matching the test energy under spectral L1 but not under L2.
version: 1
title: Theory over simulation, against the penalty
seed: 1
repeats: 20
sweep:
  estimators.fit.correctors:
    l2: [{use: l2, id: penalty}]
    spectral_l1: [{use: spectral_l1, id: penalty}]
  estimators.fit.correctors.penalty.lambda: {log: [0.003, 3, 10]}
data: {use: gaussian_power_law, n: 400, rho: 1.5, r: 0.5, beta: 1, gamma: 0.5}
estimators:
  fit: {correctors: [{use: l2, id: penalty}], model: gebm, trainer: closed_form}
metrics: [coupling_error, test_energy, gcv_energy]
analyses:
  - {use: rmt_prediction, methods: [l2, spectral_l1], lambdas: {log: [0.003, 3, 40]}, report: false}
plots:
  - name: fig04c_16a
    title: "Figs. 4c and 16a: the coupling error"
    y: coupling_error
    x_label: λ
    log: xy
    layers:
      - {x: estimators.fit.correctors.penalty.lambda, color: estimators.fit.correctors, style: points, label: simulation}
      - {from: rmt_prediction, x: lambda, color: method, where: {estimators.fit.correctors: l2, estimators.fit.correctors.penalty.lambda: 3}, label: theory}
  - name: gcv
    title: "Eq. 9: the test energy and its estimate from the training rows"
    x: estimators.fit.correctors.penalty.lambda
    x_label: λ
    y_label: energy
    color: estimators.fit.correctors
    log: xy
    layers:
      - {y: test_energy, label: test energy}
      - {y: gcv_energy, style: points, label: GCV}
