# Figs. 6a and 6c: a Boltzmann machine overfits an 8 x 8 lattice as the Gaussian model does.
# Look for the minimum of the coupling error in time, earliest with the fewest samples, and for the
# stop chosen by the Stein risk, which never sees the truth, to land on it.
version: 1
title: Early stopping in the inverse Ising problem
seed: 1
repeats: 5
sweep:
  data.samples: [250, 500, 2000]
data: {use: ising_lattice, side: 8, beta: 0.1, samples: 250, population: 5000}
estimators:
  plain: &machine
    model: {use: boltzmann_machine, fields: false}
    trainer:
      use: gradient_ascent
      learning_rate: 0.01
      steps: 1200
      checkpoints: 60
      sampler: {use: gibbs, chains: 1000, sweeps: 1}
  best_stop:
    <<: *machine
    select: {by: coupling_error}
  stein_stop:
    <<: *machine
    metrics: [{use: stein_risk, surrogate: mean_field_bm}]
    select: {by: stein_risk}
  polynomial_fit:
    <<: *machine
    correctors: [{use: polynomial_fit, exponent: 0.5}]
  best_l2:
    correctors: [l2]
    model: {use: boltzmann_machine, fields: false}
    trainer:
      use: gradient_ascent
      learning_rate: 0.01
      steps: 400
      checkpoints: 1
      sampler: {use: gibbs, chains: 1000, sweeps: 1}
    select: {by: coupling_error, over: {correctors.l2.lambda: {log: [0.4, 12, 6]}}}
  best_l1_pseudolikelihood:
    model: {use: boltzmann_machine, fields: false}
    trainer: pseudolikelihood
    select: {by: coupling_error, over: {trainer.lambda: [0.01, 0.02, 0.04, 0.08, 0.16]}}
metrics: [{use: coupling_error, norm: frobenius}]
plots:
  - {name: error_in_time, title: The coupling error during training (Fig. 6a), x: time,
     y: coupling_error, color: data.samples, where: {estimator: stein_stop}, log: xy}
  - {name: remedies, title: Remedies for overfitting (Fig. 6c), x: data.samples, y: coupling_error,
     color: estimator, style: lines_points, log: xy}
