# The default recipe for real values: ebmlab fit DATA
# Compares estimators of the covariance by how well they predict rows that they have not seen.
version: 1
title: Gaussian model
about: >-
  A Gaussian model describes the data by their means and by a coupling between each two variables:
  how they go together when all others are held fixed. With limited data the plain estimate takes
  noise for couplings, so several estimators that resist noise were compared on held-out rows.
data: {use: file, missing: model}
screens: [covariance_matrix, transposed_table, bookkeeping, missing_codes, rounded_constants,
          third_values, mixed_codings, totals, copied_rows, constant_sums, subjects,
          wandering_levels, dependent_rows]
prepare: [drop_constant, ordinal, student_t, standardize]
estimators:
  maximum_likelihood:
    about: The plain inverse of the sample covariance, with no guard against noise.
    model: gebm
    trainer: closed_form
  ledoit_wolf:
    about: Shrinks all correlations towards zero by one common factor.
    correctors: [ledoit_wolf]
    model: gebm
    trainer: closed_form
  rie:
    about: Removes the spread that random matrix theory expects noise to give the eigenvalues.
    correctors: [rie]
    model: gebm
    trainer: closed_form
  qis:
    about: Shrinks each eigenvalue by its own amount, by Ledoit and Wolf's nonlinear formula.
    correctors: [qis]
    model: gebm
    trainer: closed_form
  cross_validated:
    about: Measures the variance of each principal component on rows that did not define it.
    correctors: [cross_validated]
    model: gebm
    trainer: closed_form
  ridge:
    about: Penalises large couplings, as strongly as predicts held-out rows best.
    correctors: [l2]
    model: gebm
    trainer: closed_form
    select:
      by: test_log_likelihood
      folds: 5
      over: {correctors.l2.lambda: {log: [1e-6, 10, 29]}}
  graphical_lasso:
    about: Sets weak couplings to exactly zero, as many as predicts held-out rows best.
    model: gebm
    trainer: {use: graphical_lasso, lambda_units: sampling_error, tolerance: 1e-3,
              max_variables: 5000, max_per_row: 20, max_pairs: 500000}
    select:
      by: test_log_likelihood
      folds: 5
      # In units of sqrt(log N / M). Weaker penalties are slow, and near maximum likelihood.
      over: {trainer.lambda: [3, 1.7, 1, 0.65, 0.4, 0.25]}
      patience: 1
best: {by: test_log_likelihood, folds: 5, baseline: maximum_likelihood, outputs: chosen}
analyses: [spectra, skewness]
outputs:
  - {use: couplings, max_variables: 1000}
  - {use: covariance, max_variables: 1000}
  - {use: edges, nodes: true}
save_model: true
