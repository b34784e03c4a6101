# For when the couplings themselves matter more than prediction:
#     ebmlab fit DATA --recipe gaussian_couplings
# Errors are those of the couplings between standardised variables. To minimise the error in the
# file's own units instead, add prepare.standardize=null.
version: 1
title: Gaussian couplings
about: >-
  The model that predicts best is not the one whose couplings are closest to the truth. This fit
  blends a dense estimate with sparse ones, by the weights that minimise an estimate of the
  couplings' squared error. That error is measured between standardised variables, so it does not
  depend on the columns' units; couplings.csv is in the file's units.
data: {use: file, missing: model}
screens: [covariance_matrix, transposed_table, bookkeeping, missing_codes, rounded_constants,
          third_values, mixed_codings, totals, copied_rows, constant_sums, subjects,
          wandering_levels, dependent_rows]
prepare: [drop_constant, ordinal, student_t, standardize]
estimators:
  blend:
    about: Adds a dense estimate and several sparse ones, with the weights of least estimated error.
    model: gebm
    trainer: {use: stein_blend, max_variables: 500}
  stein_fit:
    about: >-
      The fall-back for many variables: it gives each principal component the coupling that
      minimises the estimated error.
    correctors: [stein_fit]
    model: gebm
    trainer: closed_form
  cross_validated:
    about: >-
      The fall-back for many variables and few rows: it measures the variance of each principal
      component on rows that did not define it.
    correctors: [cross_validated]
    model: gebm
    trainer: closed_form
  early_stopping:
    about: For comparison, plain training, stopped when the estimated error is lowest.
    model: gebm
    trainer: {use: spectral_flow, times: {log: [0.01, 1e6, 161]}}
    metrics: [stein_risk]
    select: {by: stein_risk}
best: {by: first, outputs: chosen}
analyses: [spectra, skewness]
outputs:
  - {use: couplings, max_variables: 1000}
  - {use: covariance, max_variables: 1000}
  - {use: edges, nodes: true}
save_model: true
plots:
  - name: estimated_error
    title: The estimated coupling error during plain training
    caption: >-
      Lower is better; the curve is the error up to an unknown constant. Its right end is maximum
      likelihood, and the rise towards it is overfitting. A curve that hardly rises means that there
      are enough samples.
    x: time
    y: stein_risk
    y_label: estimated error, less a constant
    where: {estimator: early_stopping}
    log: x
