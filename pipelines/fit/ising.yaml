# The default for two-valued data: a sparse network first, refined only if its samples are unlike
# the data, and a machine with hidden units if no pairwise model will do.
version: 1
title: Pairwise model of binary data
about: >-
  Finds which variables act on each other directly, with an Ising model: one coupling for each pair
  and one field for each variable. A positive coupling means that two variables tend to agree even
  when all the others are held fixed. The model is accepted only if samples drawn from it have the
  data's means, pair correlations and clusters. Where no pairwise model passes that check, a machine
  with hidden units is saved as the generator.
seed: 1
data: {use: file, missing: model}
screens: [covariance_matrix, transposed_table, bookkeeping, missing_codes, rounded_constants,
          third_values, mixed_codings, totals, copied_rows, constant_sums, subjects,
          wandering_levels, dependent_rows]
estimators:
  pseudolikelihood:
    about: >-
      Predicts each variable from all the others, and sets to zero the couplings that do not help to
      predict held-out rows.
    model: &model {use: boltzmann_machine, centered: true}
    trainer: {use: pseudolikelihood, lambda: 1, lambda_units: sampling_error, tolerance: 1e-3,
              iterations: 100}
    select: {by: test_pseudolikelihood, folds: 2, over: {trainer.lambda: [0.1, 0.4, 1, 2, 4]}}
  boltzmann_learning:
    about: >-
      Starts from the pseudolikelihood fit, and adjusts all couplings until the model's samples have
      the data's means and pair correlations.
    start: pseudolikelihood
    correctors: [pseudocount]
    model: *model
    trainer: {use: gradient_ascent, update: adam, learning_rate: 0.25, per_variable: true,
              schedule: linear, steps: 1000, checkpoints: 1,
              sampler: {use: gibbs, chains: 2048, sweeps: 3, skip_clusters: true}}
  rbm:
    about: >-
      No pairwise model gave samples like the data, so the generator is a restricted Boltzmann
      machine, which explains the rows by hidden features.
    model: {use: rbm, hidden: 128, rows_per_hidden: 32, init: 0.01, damping: 0.75}
    trainer: {use: gradient_ascent, learning_rate: 0.02, schedule: linear, steps: 3000,
              batch: 256, average: 0.1, checkpoints: 1, sampler: trajectory}
metrics:
  - sample_check
  - {use: moment_agreement, id: pair_r}
  - {use: moment_agreement, id: pair_slope, statistic: slope}
  - {use: moment_agreement, id: triplet_r, of: triplets}
  - activity_error
best:
  by: first
  rest: skip
  require: {sample_check: {at_most: 0.1}}
  unmet: block_samples
  outputs: chosen
  outputs_from: {rbm: pseudolikelihood}
analyses: [sample_comparison]
outputs: [{use: couplings, max_variables: 1000}, {use: edges, nodes: true}]
save_model: true
