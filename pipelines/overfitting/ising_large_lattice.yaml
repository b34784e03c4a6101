# Fig. 20: the minimum of the coupling error survives on a 32 x 32 lattice.
# Look for the same shape as in ising_early_stopping.yaml.
# The minimum comes later, and is deeper, the more samples there are per spin.
version: 1
title: Overfitting on a large lattice
seed: 1
sweep:
  data.rho: [4, 8, 32]
data: {use: ising_lattice, side: 32, beta: 0.1, rho: 4, population: 1024}
estimators:
  machine:
    model: {use: boltzmann_machine, fields: false}
    trainer: {use: gradient_ascent, learning_rate: 0.01, steps: 200, checkpoints: 30,
              sampler: {use: gibbs, chains: 1000, sweeps: 1}}
    select: {by: coupling_error}
metrics: [{use: coupling_error, norm: frobenius}]
plots:
  - {name: error_in_time, title: The coupling error during training (Fig. 20), x: time,
     y: coupling_error, color: data.rho, log: xy}
