# One Gaussian hidden unit learns two clusters, at a pattern ξ and its opposite.
# Look for three stages: the weight along ξ grows as exp(m² t); at 1 the machine turns critical and
# its susceptibility shoots up; then the model's own term halts the growth at √β.
version: 1
title: Learning one pattern
seed: 1
data: {use: patterns, n: 900, beta: 1.4, samples: 10000}
estimators:
  rbm:
    model: {use: rbm, hidden: 1, hidden_units: gaussian, visible_units: spin, biases: false, init: 0.03}
    trainer:
      use: gradient_ascent
      learning_rate: 0.01
      steps: 2500
      checkpoints: {linear: [0, 2500, 51]}
      sampler: {use: gibbs, chains: 256, sweeps: 4}
metrics:
  - pattern_weight
  - pattern_overlap
  - singular_values
  - scaled_singular_values
  - component_overlap
  - nearest_component
  - susceptibility
  - relaxation_time
analyses: [mean_field_flow, transitions, hysteresis]
