# The first transition is a true phase transition. Machines of five sizes learn one pattern, and
# their susceptibility is measured on equilibrated chains as training passes the critical point.
# Look for growth as √N at that point, and for one curve once both axes are rescaled by √N.
version: 1
title: Finite-size scaling of the first transition
seed: 1
sweep:
  data.n: [100, 200, 400, 800, 1600]
data: {use: patterns, beta: 1.4, samples: 4000}
estimators:
  rbm:
    model: {use: rbm, hidden: 1, hidden_units: gaussian, visible_units: spin, biases: false, init: 0.01}
    trainer:
      use: gradient_ascent
      learning_rate: 0.025
      steps: 800
      checkpoints: {linear: [0, 800, 801]}
      sampler: {use: gibbs, chains: 128, sweeps: 4}
metrics:
  - scaled_singular_values
  - {use: susceptibility, critical_window: 3, sweeps: 1024}
  - {use: relaxation_time, critical_window: 3, sweeps: 1024}
analyses: [finite_size_scaling]
