pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
# matio is not linked: the reader loads it by its versioned name when a file needs it.
find_path(EBMLAB_MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(EBMLAB_MATIO_LIBRARY matio REQUIRED)
file(REAL_PATH ${EBMLAB_MATIO_LIBRARY} matio_file)
string(REGEX MATCH "libmatio\\.so(\\.[0-9]+)?" matio_name ${matio_file})
set(EBMLAB_MATIO_SONAME ${matio_name} PARENT_SCOPE)

ebmlab_common_library(ebmlab_input
    SOURCES common/input/advice.cpp common/input/arrays.cpp common/input/cells.cpp
            common/input/dialect.cpp common/input/document.cpp common/input/encoding.cpp
            common/input/layout.cpp common/input/npy_format.cpp common/input/quoting.cpp
            common/input/records.cpp common/input/sheet.cpp common/input/square.cpp
            common/input/truth_file.cpp common/input/values.cpp
    LINK ZLIB::ZLIB)

ebmlab_bundled_plugin(sources/file ebmlab_input)

ebmlab_bundled_plugin(readers/hdf5 ebmlab_input PkgConfig::hdf5)
ebmlab_bundled_plugin(readers/idx ebmlab_input)
ebmlab_bundled_plugin(readers/matlab ebmlab_input ${CMAKE_DL_LIBS})
target_include_directories(plugin_matlab SYSTEM PRIVATE ${EBMLAB_MATIO_INCLUDE_DIR})
target_compile_definitions(plugin_matlab PRIVATE EBMLAB_MATIO_LIBRARY="${matio_name}")
ebmlab_bundled_plugin(readers/npy ebmlab_input PkgConfig::zip)
ebmlab_bundled_plugin(readers/text ebmlab_input)

ebmlab_bundled_plugin(transforms/binarize)
ebmlab_bundled_plugin(transforms/drop_constant ebmlab_input)
ebmlab_bundled_plugin(transforms/log ebmlab_input)
ebmlab_bundled_plugin(transforms/rank_normal)
ebmlab_bundled_plugin(transforms/standardize)
