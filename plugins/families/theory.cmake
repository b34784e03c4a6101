# Synthetic Gaussian data, the large-N theory and the analyses of spectra.

ebmlab_common_library(ebmlab_synthetic SOURCES common/synthetic/gaussian_source.cpp)
ebmlab_bundled_plugin(sources/gaussian_power_law ebmlab_synthetic)
ebmlab_bundled_plugin(sources/gaussian_spiked ebmlab_synthetic)
ebmlab_bundled_plugin(sources/gaussian_from_spectrum ebmlab_synthetic)
ebmlab_bundled_plugin(sources/gaussian_sparse ebmlab_synthetic)

ebmlab_common_library(ebmlab_spectra SOURCES common/spectra/subsamples.cpp)
ebmlab_bundled_plugin(analyses/spectra ebmlab_spectra)
ebmlab_bundled_plugin(analyses/subsample_spectra ebmlab_spectra)
ebmlab_bundled_plugin(analyses/eigenvector_overlaps ebmlab_spectra)
ebmlab_bundled_plugin(metrics/covariance_eigenvalues)
ebmlab_bundled_plugin(metrics/eigenvector_alignment)

ebmlab_common_library(ebmlab_theory
    SOURCES common/theory/forecast.cpp common/theory/gcv.cpp common/theory/optimum.cpp
            common/theory/population.cpp common/theory/sample_law.cpp
    LINK ebmlab_gaussian)
ebmlab_bundled_plugin(analyses/mode_fits ebmlab_gaussian ebmlab_spectra)
ebmlab_bundled_plugin(analyses/optimal_times ebmlab_theory)
ebmlab_bundled_plugin(analyses/rmt_prediction ebmlab_theory)
ebmlab_bundled_plugin(analyses/sample_size ebmlab_theory ebmlab_spectra)
ebmlab_bundled_plugin(metrics/gcv_energy ebmlab_theory)
ebmlab_bundled_plugin(metrics/gcv_log_likelihood ebmlab_theory)
