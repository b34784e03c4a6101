# Figs. 8c and 9c: the covariance of a 16 x 16 lattice at high temperature, from few samples.
# Look for the spectrum to widen at both ends as the samples get fewer, and for the eigenvectors to
# spread over many of the population's, whose eigenvalues lie close together.
version: 1
title: Finite samples and the covariance of an Ising lattice
seed: 1
data: {use: ising_lattice, side: 16, beta: 0.1, samples: 10000, population: 100000}
analyses:
  - {use: subsample_spectra, sizes: [400, 2000, 10000]}
  - {use: eigenvector_overlaps, sizes: [1000, 10000]}
