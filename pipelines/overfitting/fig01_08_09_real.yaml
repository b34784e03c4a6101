# Figs. 1a, 8a-b and 9a-b: the same for a real file, with all its rows as the reference.
# Look for a head of the spectrum that all subsets share, a tail that collapses as M nears N, and
# leading eigenvectors that survive subsampling. For another file, add data.path=FILE.
version: 1
title: A real spectrum and its eigenvectors against M
seed: 1
data: {use: file, path: /usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz}
prepare: [drop_constant]
analyses:
  - {use: subsample_spectra, sizes: [100, 300, 1000, 3000]}
  - {use: eigenvector_overlaps, sizes: [300, 3000], modes: [1, 3, 10, 30, 100, 250]}
