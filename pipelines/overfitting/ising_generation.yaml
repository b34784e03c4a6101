# Fig. 19: the covariance of a Boltzmann machine's samples, against the training and the test one.
# Look for the error against the training rows to fall to the noise of the 20,000 samples, while the
# error against the population passes through a minimum and settles higher the fewer the rows.
version: 1
title: What a Boltzmann machine generates as it overfits
seed: 1
sweep:
  data.samples: [250, 500, 2000, 10000]
data: {use: ising_lattice, side: 8, beta: 0.1, samples: 250}
estimators:
  machine:
    model: {use: boltzmann_machine, fields: false}
    trainer: {use: gradient_ascent, learning_rate: 0.01, steps: 1200, checkpoints: 20,
              sampler: {use: gibbs, chains: 1000, sweeps: 1}}
metrics:
  - {use: generation_error, id: error_against_train, against: train, sampler: gibbs, samples: 20000}
  - {use: generation_error, id: error_against_test, sampler: gibbs, samples: 20000}
plots:
  - {name: generation, title: Generation errors (Fig. 19), x: time,
     y: [error_against_train, error_against_test], panel: metric, color: data.samples, log: xy}
