# The cascade on black-and-white images: Fashion-MNIST from Debian's package dataset-fashion-mnist,
# or any other IDX file, such as MNIST's, with data.path=FILE.
# Look for modes that turn to the principal components, then turn critical one after another near
# singular value 4. Training stops early in the cascade, so the samples are still rough.
version: 1
title: The cascade on images
seed: 1
data: {use: file, path: /usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz}
prepare: [binarize]
estimators:
  rbm:
    model: {use: rbm, hidden: 100}
    trainer:
      use: gradient_ascent
      learning_rate: 0.003
      steps: 3000
      batch: 256
      checkpoints: {log: [50, 3000, 36]}
      sampler: {use: gibbs, chains: 256, sweeps: 3}
metrics:
  - singular_values
  - scaled_singular_values
  - component_overlap
  - nearest_component
  - susceptibility
  - relaxation_time
analyses:
  - transitions
  - sample_gallery
  - {use: hysteresis, strengths: [0.5, 2, 4], field: 0.4, sweeps: 10}
