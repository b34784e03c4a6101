# Fig. 18a: each eigenvalue against 1/m for subsamples of m rows, at rho = 1.66.
# Look for straight lines whose left ends lie closer to the population's eigenvalues (circles) than
# the eigenvalues of all rows (the leftmost points) do.
version: 1
title: Extrapolating the eigenvalues
seed: 1
data: {use: gaussian_power_law, rho: 1.66}
analyses:
  - {use: mode_fits, exponent: 1, resamples: 10, modes: [20, 35, 50, 65, 80, 95]}
