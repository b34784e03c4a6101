# Fig. 4a: the coupling error and test likelihood along training at rho = 1.5, and large-N theory.
# Look for simulations that close in on the black curve as N grows; the theory has no free parameter.
version: 1
title: Theory over simulation, in time
seed: 1
repeats: 20
sweep:
  data.n: [25, 100, 400]
data: {use: gaussian_power_law, rho: 1.5, r: 0.5, beta: 1, gamma: 0.5}
estimators:
  flow:
    model: gebm
    trainer: {use: spectral_flow, init: 1, times: &times {log: [0.01, 1e4, 61]}}
metrics: [coupling_error, test_log_likelihood]
analyses:
  - {use: rmt_prediction, methods: [flow], times: *times, report: false}
plots:
  - name: fig04a
    title: "Fig. 4a: the coupling error"
    x: time
    y: coupling_error
    log: xy
    layers: &layers
      - {color: data.n}
      - {from: rmt_prediction, where: {data.n: 400}, color: black, style: dashed, label: theory}
  - {name: likelihood, x: time, y: test_log_likelihood, log: x, layers: *layers}
