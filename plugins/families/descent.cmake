ebmlab_common_library(ebmlab_descent SOURCES
    common/descent/batches.cpp common/descent/moment_stop.cpp common/descent/schedules.cpp
    common/descent/stepped_run.cpp common/descent/timed_run.cpp common/descent/update_rule.cpp)

ebmlab_bundled_plugin(trainers/gradient_ascent ebmlab_descent)
