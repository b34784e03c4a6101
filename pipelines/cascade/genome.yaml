# The cascade on human haplotypes, one per row, coded 0/1. Give your own table:
#     ebmlab run pipelines/cascade/genome.yaml data.path=FILE -o genome
# The settings suit the 805 variants of the 1000 Genomes Project chosen by Yelmen et al. (2021).
# Look for modes that turn to the principal components, then turn critical one after another near
# singular value 4, each with a jump in its susceptibility and relaxation time.
version: 1
title: The cascade on genomes
seed: 1
data: {use: file, path: genome.hapt.gz}
estimators:
  rbm:
    model: {use: rbm, hidden: 100}
    trainer:
      use: gradient_ascent
      learning_rate: 0.002
      steps: 3000
      batch: 256
      checkpoints: {linear: [0, 3000, 31]}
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
