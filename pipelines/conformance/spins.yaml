# Company for `ebmlab check-plugin`, which puts a plugin into each estimator that it fits.
# Six spins, so that every law can be enumerated.
version: 1
data: {use: ising_random, n: 6, degree: 3, beta: 0.5, field_deviation: 0.3, samples: 150}
estimators:
  enumerated:
    model: boltzmann_machine
    trainer: {use: gradient_ascent, learning_rate: 0.1, steps: 30, checkpoints: 5}
  sampled:
    model: boltzmann_machine
    trainer:
      {use: gradient_ascent, learning_rate: 0.1, steps: 10, checkpoints: 5, sampler: {use: gibbs, chains: 64}}
  conditional: {model: boltzmann_machine, trainer: {use: pseudolikelihood, lambda: 0.01}}
  mean_field: {model: mean_field_bm, trainer: closed_form}
