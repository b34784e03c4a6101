# `ebmlab check-plugin` on every bundled plugin. Some need parameters, or smaller ones.
set(arrays ${CMAKE_CURRENT_SOURCE_DIR}/plugins/readers/arrays)
set(table ${CMAKE_CURRENT_SOURCE_DIR}/saved_models/real.csv)
set(check_file path=${table})
set(check_text --sample ${table})
set(check_idx --sample ${arrays}/table.idx --sample ${arrays}/pictures.idx)
set(check_npy --sample ${arrays}/table.npy --sample ${arrays}/fortran.npy)
set(check_matlab --sample ${arrays}/table.mat)
set(check_hdf5 --sample ${arrays}/several.h5)

get_property(bundled GLOBAL PROPERTY EBMLAB_BUNDLED_PLUGINS)
foreach(name IN LISTS bundled)
    add_test(NAME conformance/${name} COMMAND ebmlab check-plugin ${name} ${check_${name}})
endforeach()
