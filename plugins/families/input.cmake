pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

ebmlab_common_library(ebmlab_input
    SOURCES common/input/advice.cpp common/input/arrays.cpp common/input/cells.cpp
            common/input/dialect.cpp common/input/document.cpp common/input/encoding.cpp
            common/input/layout.cpp common/input/records.cpp common/input/sheet.cpp
            common/input/square.cpp common/input/truth_file.cpp common/input/values.cpp
    LINK ZLIB::ZLIB PkgConfig::xxhash)

ebmlab_bundled_plugin(sources/file ebmlab_input)

ebmlab_bundled_plugin(readers/idx ebmlab_input)
ebmlab_bundled_plugin(readers/text ebmlab_input)

ebmlab_bundled_plugin(transforms/binarize)
ebmlab_bundled_plugin(transforms/drop_constant ebmlab_input)
ebmlab_bundled_plugin(transforms/log ebmlab_input)
ebmlab_bundled_plugin(transforms/rank_normal)
ebmlab_bundled_plugin(transforms/standardize)
