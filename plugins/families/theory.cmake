# Synthetic Gaussian data, the large-N theory and the analyses of spectra.

ebmlab_common_library(ebmlab_synthetic SOURCES common/synthetic/gaussian_source.cpp)
ebmlab_bundled_plugin(sources/gaussian_power_law ebmlab_synthetic)
ebmlab_bundled_plugin(sources/gaussian_spiked ebmlab_synthetic)
ebmlab_bundled_plugin(sources/gaussian_from_spectrum ebmlab_synthetic)
ebmlab_bundled_plugin(sources/gaussian_sparse ebmlab_synthetic)
