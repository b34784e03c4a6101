# Score matching, its tangent-kernel limit, and sampling of smooth energies.

ebmlab_common_library(ebmlab_quadratic SOURCES common/score/quadratic.cpp)
ebmlab_common_library(ebmlab_hidden_layer
    SOURCES common/score/activation.cpp common/score/hidden_layer.cpp
    LINK hwy::hwy)
ebmlab_common_library(ebmlab_score
    SOURCES common/score/descent_run.cpp common/score/matching.cpp common/score/tangent_flow.cpp
    LINK ebmlab_descent)

ebmlab_bundled_plugin(sources/gaussian_mixture ebmlab_synthetic)
ebmlab_bundled_plugin(models/score_ebm ebmlab_hidden_layer ebmlab_quadratic)
ebmlab_bundled_plugin(trainers/score_matching ebmlab_score)
ebmlab_bundled_plugin(trainers/ntk_flow ebmlab_score)
ebmlab_bundled_plugin(samplers/langevin)
ebmlab_bundled_plugin(metrics/train_score_loss ebmlab_score)
ebmlab_bundled_plugin(metrics/test_score_loss ebmlab_score)
ebmlab_bundled_plugin(metrics/score_error ebmlab_score)
ebmlab_bundled_plugin(metrics/tangent_spectrum ebmlab_score)
ebmlab_bundled_plugin(metrics/kernel_drift ebmlab_score)
ebmlab_bundled_plugin(metrics/ntk_gap ebmlab_score)
ebmlab_bundled_plugin(analyses/energy_landscape)
