ebmlab_common_library(ebmlab_gaussian
    SOURCES common/gaussian/flow.cpp common/gaussian/metrics.cpp common/gaussian/mode_fit.cpp
            common/gaussian/rank.cpp common/gaussian/state.cpp common/gaussian/stein.cpp
            common/gaussian/row_shape.cpp common/gaussian/surrogate.cpp
    LINK ebmlab_quadratic)

ebmlab_bundled_plugin(models/gebm ebmlab_gaussian)
ebmlab_bundled_plugin(trainers/closed_form ebmlab_gaussian)
ebmlab_bundled_plugin(trainers/spectral_flow ebmlab_gaussian ebmlab_descent)
ebmlab_bundled_plugin(correctors/cross_validated ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/l2 ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/ledoit_wolf ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/oracle_couplings ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/polynomial_fit ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/population_eigenvalues ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/qis ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/rie ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/spectral_l1 ebmlab_gaussian)
ebmlab_bundled_plugin(correctors/stein_fit ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/coupling_eigenvalues ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/coupling_error ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/generation_error ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/min_variance_risk ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/stein_risk ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/test_energy ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/test_log_likelihood ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/train_energy ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/train_log_likelihood ebmlab_gaussian)
ebmlab_bundled_plugin(metrics/wasserstein ebmlab_gaussian)
