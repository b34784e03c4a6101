# Fig. 18b: each eigenvalue of an Ising covariance, extrapolated from subsamples to infinite data.
# Look for straight lines in 1/sqrt(m), whose intercepts lie closer to the population's eigenvalues
# than those of the 500 samples do.
version: 1
title: Extrapolating the eigenvalues of an Ising lattice
seed: 1
data: {use: ising_lattice, side: 8, beta: 0.1, samples: 500}
analyses: [{use: mode_fits, exponent: 0.5}]
