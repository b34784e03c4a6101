ebmlab_common_library(numerics
    TOPICS blend clouds descent gaussian ising potts rbm score significance sparse spectra
           synthetic theory thermal
    ALONE ising/conditionals.cpp potts/kernels.cpp score/activation.cpp sparse/kernels.cpp
    LINK common_tables ebmlab::toolkit hwy::hwy)

# A file's time goes to splitting its lines and reading their numbers.
set(hot input/cells.cpp input/records.cpp)
ebmlab_common_library(tables TOPICS input network screening ALONE ${hot}
    LINK ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_options(common_tables PRIVATE ${EBMLAB_LIGHT_OPTIMISATION})
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
