# Figs. 1b, 8d and 9d: spectra and eigenvectors of synthetic data against the number of rows.
# Look for strong modes that hardly move, weak modes that fall below the population's as M shrinks,
# and eigenvector overlaps that jump at their own rank only for strong modes and large M.
version: 1
title: Synthetic spectra and eigenvectors against M
seed: 1
sweep:
  data:
    A: {use: gaussian_power_law, samples: 10000}
    B: {use: gaussian_power_law, samples: 10000, r: 0.5, beta: 1, gamma: 0.5}
data: {use: gaussian_power_law}
analyses:
  - {use: subsample_spectra, sizes: [110, 200, 500, 2000]}
  - {use: eigenvector_overlaps, sizes: [200, 10000], modes: [1, 3, 10, 30, 60, 90]}
