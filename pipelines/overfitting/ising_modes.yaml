# Fig. 6b: the eigenvalues of the couplings during training, against two mean-field flows.
# Look for the positive eigenvalues to settle first and the negative ones last. The flow with a free
# diagonal (Eq. 12) has those time scales but runs below the machine. Holding the diagonal at zero
# (Eq. 66) restores the zero trace, but gives too narrow a spectrum when samples are few.
version: 1
title: How a Boltzmann machine learns its modes
seed: 1
sweep:
  data.samples: [250, 1000, 10000]
data: {use: ising_lattice, side: 8, beta: 0.1, samples: 250, population: 5000}
estimators:
  machine:
    model: {use: boltzmann_machine, fields: false}
    trainer: {use: gradient_ascent, learning_rate: 0.01, steps: 2000, checkpoints: 40,
              sampler: {use: gibbs, chains: 1000, sweeps: 1}}
  free_diagonal:
    model: mean_field_bm
    trainer: {use: spectral_flow, times: {log: [0.01, 20, 40]}}
  zero_diagonal:
    model: {use: mean_field_bm, diagonal: zero}
    trainer: {use: gradient_ascent, learning_rate: 0.01, steps: 2000, checkpoints: 40}
metrics: [coupling_eigenvalues]
plots:
  - &modes
    name: free_diagonal
    title: Eigenvalues of the couplings, against the flow of Eq. 12 (Fig. 6b)
    x: time
    y: coupling_eigenvalues
    color: index
    panel: data.samples
    log: x
    layers:
      - &machine {where: {estimator: machine, index: &shown [1, 8, 24, 41, 57, 64]}, label: machine}
      - {where: {estimator: free_diagonal, index: *shown}, label: mean field, style: dashed}
  - <<: *modes
    name: zero_diagonal
    title: The same, against the flow of Eq. 66
    layers:
      - *machine
      - {where: {estimator: zero_diagonal, index: *shown}, label: mean field, style: dashed}
