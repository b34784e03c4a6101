ebmlab_common_library(ebmlab_sampling
    SOURCES common/sampling/annealing.cpp common/sampling/chains.cpp common/sampling/energy.cpp
            common/sampling/equilibrium.cpp common/sampling/kernels.cpp common/sampling/packing.cpp
            common/sampling/statistics.cpp common/sampling/sweeper.cpp common/sampling/tempering.cpp
            common/sampling/tiles.cpp
    LINK hwy::hwy)
set_source_files_properties(common/sampling/kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

ebmlab_bundled_plugin(samplers/exact)
ebmlab_bundled_plugin(samplers/gibbs ebmlab_sampling)
ebmlab_bundled_plugin(samplers/parallel_tempering ebmlab_sampling)

ebmlab_common_library(ebmlab_ising_source SOURCES common/sampling/ising_source.cpp LINK ebmlab_ising)
ebmlab_bundled_plugin(sources/ising_lattice ebmlab_ising_source)
ebmlab_bundled_plugin(sources/ising_random ebmlab_ising_source)
