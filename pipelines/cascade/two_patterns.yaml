# Two Gaussian hidden units learn four clusters, at two overlapping patterns and their opposites.
# Look for two transitions: the machine first learns ξ¹ + ξ², which splits its samples in two, and
# much later ξ¹ − ξ², which splits them in four. Neither mode is a pattern itself.
version: 1
title: Learning two patterns
seed: 1
data: {use: patterns, n: 900, beta: 2.5, count: 2, overlap: 0.5, samples: 10000}
estimators:
  rbm:
    model: {use: rbm, hidden: 2, hidden_units: gaussian, visible_units: spin, biases: false, init: 0.03}
    trainer:
      use: gradient_ascent
      learning_rate: 0.025
      steps: 4000
      checkpoints: {linear: [0, 4000, 51]}
      sampler: {use: gibbs, chains: 256, sweeps: 3}
metrics:
  - pattern_weight
  - pattern_overlap
  - singular_values
  - scaled_singular_values
  - component_overlap
  - nearest_component
  - susceptibility
  - relaxation_time
analyses: [mean_field_flow, transitions, sample_gallery]
