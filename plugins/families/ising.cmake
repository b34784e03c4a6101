pkg_check_modules(lbfgs REQUIRED IMPORTED_TARGET GLOBAL liblbfgs)

ebmlab_common_library(ebmlab_ising
    SOURCES common/ising/bit_rows.cpp common/ising/conditionals.cpp common/ising/enumeration.cpp
            common/ising/ising_state.cpp common/ising/portrait.cpp
            common/ising/pseudolikelihood_loss.cpp common/ising/quasi_newton.cpp
            common/ising/spin_statistics.cpp
    LINK ebmlab_sampling hwy::hwy PkgConfig::lbfgs)

ebmlab_bundled_plugin(analyses/sample_comparison ebmlab_ising)
ebmlab_bundled_plugin(correctors/pseudocount)
ebmlab_bundled_plugin(metrics/activity_error ebmlab_ising)
ebmlab_bundled_plugin(metrics/moment_agreement ebmlab_ising)
ebmlab_bundled_plugin(metrics/sample_check ebmlab_ising)
ebmlab_bundled_plugin(metrics/test_pseudolikelihood ebmlab_ising)
ebmlab_bundled_plugin(models/boltzmann_machine ebmlab_ising)
ebmlab_bundled_plugin(models/mean_field_bm ebmlab_ising)
ebmlab_bundled_plugin(trainers/pseudolikelihood ebmlab_ising)
