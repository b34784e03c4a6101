ebmlab_test(plugins/readers/array_formats)
ebmlab_test(plugins/readers/text ZLIB::ZLIB)
ebmlab_test(plugins/sources/file)
ebmlab_test(plugins/sources/fitting_files)
ebmlab_test(plugins/transforms/transforms)

ebmlab_benchmark(load_csv)
