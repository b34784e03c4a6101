version: 1
plugin_path: build
data: {use: ising_lattice, side: 3, beta: 0.2, samples: 2000}
estimators:
  pairwise: {model: boltzmann_machine, trainer: pseudolikelihood}
metrics:
  - {use: generation_error, id: with_mine, sampler: my_plugin}
  - {use: generation_error, id: with_gibbs, sampler: gibbs}
