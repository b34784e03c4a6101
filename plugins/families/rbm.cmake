# Restricted Boltzmann machines and the cascade of phase transitions in their training.

ebmlab_common_library(ebmlab_rbm
    SOURCES common/rbm/curves.cpp common/rbm/ensemble.cpp common/rbm/enumeration.cpp
            common/rbm/layers.cpp common/rbm/modes.cpp common/rbm/neighbours.cpp
            common/rbm/pattern_law.cpp
    LINK ebmlab_sampling)

ebmlab_bundled_plugin(sources/patterns ebmlab_rbm)
ebmlab_bundled_plugin(models/rbm ebmlab_rbm)
ebmlab_bundled_plugin(samplers/seeded_gibbs ebmlab_rbm)
ebmlab_bundled_plugin(metrics/singular_values ebmlab_rbm)
ebmlab_bundled_plugin(metrics/scaled_singular_values ebmlab_rbm)
ebmlab_bundled_plugin(metrics/component_overlap ebmlab_rbm)
ebmlab_bundled_plugin(metrics/nearest_component ebmlab_rbm)
ebmlab_bundled_plugin(metrics/pattern_overlap ebmlab_rbm)
ebmlab_bundled_plugin(metrics/pattern_weight ebmlab_rbm)
ebmlab_bundled_plugin(metrics/susceptibility ebmlab_rbm)
ebmlab_bundled_plugin(metrics/relaxation_time ebmlab_rbm)
ebmlab_bundled_plugin(metrics/nearest_train_distance ebmlab_rbm)
ebmlab_bundled_plugin(metrics/nearest_test_distance ebmlab_rbm)
ebmlab_bundled_plugin(metrics/copying ebmlab_rbm)
ebmlab_bundled_plugin(metrics/moment_error ebmlab_rbm)
ebmlab_bundled_plugin(metrics/log_partition ebmlab_rbm)
ebmlab_bundled_plugin(analyses/mean_field_flow ebmlab_rbm)
ebmlab_bundled_plugin(analyses/transitions ebmlab_rbm)
ebmlab_bundled_plugin(analyses/finite_size_scaling ebmlab_rbm)
ebmlab_bundled_plugin(analyses/hysteresis ebmlab_rbm)
ebmlab_bundled_plugin(analyses/sample_gallery ebmlab_rbm)
